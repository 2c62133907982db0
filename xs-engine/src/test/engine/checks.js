// What fuzz.c does with an input. A check throws if the engine is wrong.

const attempt = work => {
  try {
    return work();
  } catch (error) {
    return `threw ${error.name}`;
  }
};

const decode = buffer => new TextDecoder().decode(buffer);

const checks = {
  // With a second argument, XS's own JSON runs in place of ours.
  json(buffer) {
    const text = decode(buffer);
    const ours = attempt(() => JSON.stringify(JSON.parse(text)));
    const stock = attempt(() => JSON.stringify(JSON.parse(text, undefined), undefined));
    if (ours !== stock) throw Error('they differ');
    if (JSON.parse(JSON.stringify(text)) !== text) throw Error('a string came back changed');
    attempt(() =>
      JSON.stringify(
        JSON.parse(text, (_, value) => value),
        null,
        2,
      ),
    );
  },

  regexp(buffer) {
    const [flags, source, subject = '', replacement = '$1$<a>$`'] = decode(buffer).split('\n');
    const pattern = attempt(() => new RegExp(source, flags));
    if (typeof pattern === 'string') return;
    pattern.lastIndex = subject.length >> 2;
    const match = pattern.exec(subject);
    if (match && !subject.startsWith(match[0], match.index)) throw Error('not where it says');
    subject.replace(pattern, replacement);
    subject.split(pattern);
  },

  wire: buffer => globalThis.issueCommand(buffer),
};

globalThis.choose = target => {
  globalThis.handleCommand = buffer => {
    checks[target](buffer);
    return { result: new ArrayBuffer(0) };
  };
};
