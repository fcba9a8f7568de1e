// Fills in a provider's address. A model or a key that was typed for another provider must not go with it.

const presets = document.getElementById("presets");
const { address, name, key } = presets.closest("form").elements;

presets.hidden = false;
presets.addEventListener("change", ({ target }) => {
  address.value = target.value;
  name.value = key.value = "";
});
