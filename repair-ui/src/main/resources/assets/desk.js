// The pages are links and forms. This adds what HTML cannot do: quiet refreshes, drafts, selection and upload progress.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A refresh waits while someone clicks, tabs through, types in or copies from the part that it would replace.
document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname.endsWith('/login')) {
    detail.shouldSwap = false;
    location.reload();
  }
  const selection = getSelection();
  const copying = !selection.isCollapsed && detail.target.contains(selection.anchorNode);
  const focused = detail.target.querySelector(':active, :focus-visible:not([id])');
  if (copying || focused || detail.target.querySelector('details[open]')) {
    detail.shouldSwap = false;
  }
});
// A refresh would take the message that is meant for the page after a form.
document.addEventListener('htmx:beforeRequest', (event) => {
  if (document.hidden || document.querySelector('form[aria-busy]')) event.preventDefault();
});
document.addEventListener('htmx:afterRequest', ({ detail }) => {
  document.getElementById('offline').hidden = Boolean(detail.successful);
});

// A draft lives in this tab until its form is accepted, so a reload or an expired session loses nothing.
const draftKey = (form) => `draft ${location.pathname}${location.search} ${form.getAttribute('action')} ${form.dataset.draft}`;
const draftFields = (form) => all('input:not([type=hidden], [type=file]), textarea, select', form);
const isChoice = (field) => field.type === 'checkbox' || field.type === 'radio';

if (!document.querySelector('#refusal, [data-sign-in], [data-keep-drafts]')) {
  sessionStorage.removeItem(sessionStorage.getItem('sent'));
}
sessionStorage.removeItem('sent');
for (const form of all('form[data-draft]')) {
  const draft = JSON.parse(sessionStorage.getItem(draftKey(form)));
  const fields = draftFields(form);
  if (draft?.length === fields.length) {
    fields.forEach((field, i) => (field[isChoice(field) ? 'checked' : 'value'] = draft[i]));
  }
}
document.addEventListener('input', ({ target: { form } }) => {
  if (form?.matches('[data-draft]')) {
    const draft = draftFields(form).map((field) => (isChoice(field) ? field.checked : field.value));
    sessionStorage.setItem(draftKey(form), JSON.stringify(draft));
  }
});

// A form is sent once, however often its button is pressed.
document.addEventListener('submit', (event) => {
  const form = event.target;
  if (form.method !== 'post') return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = 'true';
  if (form.matches('[data-draft]') && !event.submitter?.hasAttribute('formaction')) sessionStorage.setItem('sent', draftKey(form));
  if (form.matches('[data-forget-drafts]')) sessionStorage.clear();
  if (form.matches('[data-upload]')) {
    event.preventDefault();
    upload(form);
  }
});
addEventListener('pageshow', () => all('form[aria-busy]').forEach((form) => (form.ariaBusy = null)));

// The button of a list says how many ticked records it will act on.
for (const form of all('form[data-selection]')) {
  const boxes = all('input[name=record]', form);
  const button = form.querySelector('button[data-for-selection]');
  const count = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    button.disabled = ticked === 0;
    button.textContent = ticked ? `Repair ${ticked} selected` : 'Repair selected';
  };
  form.addEventListener('change', ({ target }) => {
    if (target.matches('[data-select-all]')) boxes.forEach((box) => (box.checked = target.checked));
    count();
  });
  count();
}

// The file is the request's body, so the server can stream it and keeps no plain copy.
function upload(form) {
  const [file] = form.querySelector('[type=file]').files;
  const progress = form.querySelector('progress');
  const failure = form.querySelector('[role=alert]');
  const fail = (message) => {
    Object.assign(failure, { textContent: message, hidden: false });
    progress.hidden = true;
    form.ariaBusy = null;
  };
  const request = new XMLHttpRequest();
  request.open('POST', `${form.action}?file=${encodeURIComponent(file.name)}`);
  request.setRequestHeader('X-CSRF-TOKEN', form.elements._csrf.value);
  request.setRequestHeader('Content-Type', 'application/octet-stream');
  for (const field of all('[data-header]', form).filter(({ value }) => value.trim())) {
    request.setRequestHeader(field.dataset.header, encodeURI(field.value.trim()));
  }
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.onerror = () => fail('The upload was cut off. Send the file again: the same bytes are never counted twice.');
  request.onload = () => {
    if (request.status === 201) return location.assign(request.getResponseHeader('Location'));
    const explained = request.getResponseHeader('Content-Type')?.startsWith('text/plain');
    fail(explained ? request.responseText : 'The upload was refused. Reload the page and send the file again.');
  };
  failure.hidden = true;
  progress.hidden = false;
  request.send(file);
}
