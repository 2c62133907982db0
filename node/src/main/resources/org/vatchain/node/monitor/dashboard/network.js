// The validators, whether the authority or stake has chosen them, and the upgrade that is planned.
import { node } from './api.js';
import { byId, code, el, empty, fill, row, table } from './dom.js';
import { counted, whole } from './format.js';

export const refreshValidators = async () => {
  const { validators } = await node.validators();
  const total = validators.reduce((sum, { power }) => sum + Number(power), 0);
  const rows = validators
    .toSorted((a, b) => Number(b.power) - Number(a.power))
    .map(({ name, power, pub_key: key }) =>
      row([
        el('span', 'clip', el('b', '', name), code(key, 'muted')),
        whole(power),
        `${((100 * Number(power)) / total).toFixed(1)}%`,
      ]),
    );
  fill(
    byId('validators'),
    rows.length ? table(['Name and key', 'Power', 'Share'], rows) : empty('This chain has none.'),
  );
};

/** @param {number} height the node's */
export const refreshPlan = async height => {
  const { plan } = await node.plan();
  byId('plan').hidden = !plan;
  if (!plan) return;
  const left = Number(plan.height) - height;
  const when = left > 1 ? `in ${counted(left, 'block')}` : 'and needs its release to go on';
  fill(
    byId('plan'),
    `The upgrade ${plan.name} is planned for height ${whole(plan.height)}, ${when}. ${plan.info}`,
  );
};
