// Carries bytes between the browser and Python, which decides everything about them.
function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.textContent = model.get("label");
  const picker = el.appendChild(Object.assign(document.createElement("input"), { type: "file" }));
  picker.hidden = true;
  let file, waiting;

  button.addEventListener("click", () => {
    if (model.get("uploads")) return picker.click();
    waiting = true;
    model.send({});
  });
  picker.addEventListener("change", () => {
    [file] = picker.files;
    picker.value = ""; // so that the same file, once mended, can be chosen again
    if (file) model.send({ name: file.name, size: file.size });
  });
  model.on("msg:custom", async (message, buffers) => {
    if (message.slice && file) {
      const part = await file.slice(...message.slice).arrayBuffer().catch(() => null);
      model.send({ start: message.slice[0] }, undefined, part ? [part] : []);
    } else if (message.save && waiting) {
      waiting = false;
      const href = URL.createObjectURL(new Blob(buffers));
      Object.assign(document.createElement("a"), { href, download: message.save }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    }
  });
}

export default { render };
