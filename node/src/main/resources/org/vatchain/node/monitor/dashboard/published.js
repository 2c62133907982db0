// What one vat has published at a path, and the paths below that.
import { PAGE_SIZE, Refusal, node, orRefusal } from './api.js';
import { code, el, link, note, pageLinks } from './dom.js';
import { whole } from './format.js';
import { countIn, place } from './place.js';

const VALUES_MAX = 20;
const VALUE_CHARS_MAX = 2000;

/**
 * @param {string} data a stream cell, which has the values of the last block that wrote at a
 *   path, or any other text
 * @returns {{ blockHeight: string, values: string[] }} the height is empty for other text
 */
const cellOf = data => {
  try {
    const { blockHeight, values } = JSON.parse(data);
    if (typeof blockHeight === 'string') return { blockHeight, values: values.map(String) };
  } catch {
    // It is shown as it is.
  }
  return { blockHeight: '', values: [data] };
};

/** @param {string} data */
const valuesOf = data => {
  const { blockHeight, values } = cellOf(data);
  const items = values.slice(-VALUES_MAX).map(value => {
    const text = value.length > VALUE_CHARS_MAX ? `${value.slice(0, VALUE_CHARS_MAX)}...` : value;
    return el('li', '', el('code', 'muted', blockHeight && whole(blockHeight)), code(text));
  });
  return el('ol', 'lines', ...items);
};

/** @param {string} name */
export const publishedBy = async name => {
  const below = place().path?.split('.') ?? [];
  const offset = countIn(place().children);
  const path = ['published', name, ...below].join('.');
  const found = await orRefusal(Promise.all([node.data(path), node.children(path, offset)]));
  /** @type {(label: string, to: string[]) => HTMLElement} */
  const linkTo = (label, to) => link({ path: to.join('.'), children: '' }, label);
  if (found instanceof Refusal) return [note(found.message, ' ', linkTo('Go to the top', []))];
  const [{ value }, { children, pagination }] = found;
  const links = [
    ...(below.length ? [linkTo('↑ up', below.slice(0, -1))] : []),
    ...children.map(child => linkTo(child, [...below, child])),
  ];
  const pages = pageLinks('children', { offset, size: PAGE_SIZE, more: !!pagination.next_key });
  const range = `Children ${whole(offset + 1)} to ${whole(offset + children.length)}`;
  return [
    el('h3', 'clip', path),
    ...(pages.length ? [note(range, ...pages.flatMap(page => [' · ', page]))] : []),
    ...(links.length ? [el('div', 'paths', ...links)] : []),
    value ? valuesOf(value) : note('No value is published here.'),
  ];
};
