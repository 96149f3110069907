export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Screen readers announce a live region again whenever it is written to.
export function write(node, text) {
  if (node.textContent !== (text ?? "")) node.textContent = text;
}
