// Which fields of a page differ from what is saved.

const FIELDS = "textarea, select, input:not([type=hidden], [type=submit], [readonly])";

export const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const isText = (field) => !field.options && !isTick(field);
export const labelOf = (field) => (field.labels[0]?.textContent ?? field.ariaLabel ?? field.name).trim();
export const isWork = ({ form }) => form.matches("[method=post]:not([hx-post], [data-nothing-to-save])");

export function valueOf(field) {
  if (field.options) return [...field.selectedOptions].map(({ value }) => value).join("\n");
  return isTick(field) ? field.checked : field.value;
}

/** As the server wrote it. */
export function savedValueOf(field) {
  if (!field.options) return isTick(field) ? field.defaultChecked : field.defaultValue;
  const saved = [...field.options].filter((option) => option.defaultSelected);
  const isDropDown = !field.multiple && field.size < 2;
  if (!saved.length && isDropDown) return field.querySelector("option:enabled")?.value ?? "";
  return saved.map(({ value }) => value).join("\n");
}

export function setValue(field, value) {
  if (isTick(field)) field.checked = value;
  else if (field.multiple) for (const one of field.options) one.selected = value.split("\n").includes(one.value);
  else if (!field.options || [...field.options].some((one) => one.value === value)) field.value = value;
}

/** The same for the same field on the next showing of the page. */
export function keyOf(field) {
  const hidden = field.form.querySelectorAll("[type=hidden]:not([name=csrfmiddlewaretoken])");
  const place = [field.form.getAttribute("action"), ...[...hidden].map(({ value }) => value)];
  return field.id || JSON.stringify([...place, field.name, isTick(field) && field.value]);
}

export const fields = () => [...document.querySelectorAll(FIELDS)].filter((field) => field.form && field.name);
const isChanged = (field) => valueOf(field) !== savedValueOf(field);
// A form that came back with a mistake shows what was typed, and not what is saved.
const wasRefused = (form) => Boolean(form.querySelector(".errorlist, .notice.error[role=alert]"));
export const unsavedFields = () => fields().filter((one) => isChanged(one) || wasRefused(one.form));
export const unsavedWork = () => unsavedFields().filter((one) => isWork(one) && (isChanged(one) || (isText(one) && one.value)));

export function draftOf(field, isSent = false) {
  return {
    key: keyOf(field),
    label: labelOf(field),
    value: field.files ? [...field.files].map(({ name }) => name).join(", ") : valueOf(field),
    saved: wasRefused(field.form) ? null : savedValueOf(field),
    isWorthShowing: isText(field) && isWork(field),
    isSent,
  };
}
