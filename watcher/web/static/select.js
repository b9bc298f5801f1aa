// The list of watches: "all" ticks each row, and the bar says how many are selected.
"use strict";

{
  const form = document.querySelector("#several");
  const all = form.elements.all;
  const boxes = [...form.querySelectorAll("[name=watch]")];
  const show = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    all.indeterminate = !all.checked && ticked > 0;
    form.querySelector("output").value = `${all.checked ? all.dataset.total : ticked} selected`;
  };
  form.addEventListener("change", ({ target }) => {
    if (target === all) boxes.forEach((box) => (box.checked = all.checked));
    else if (boxes.includes(target) && !target.checked) all.checked = false;
    show();
  });
  addEventListener("pageshow", show);
}
