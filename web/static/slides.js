// A lesson as slides.

/** Shows one slide at a time. Its number is in the address, so that a reload stays on it. */
export function showSlides() {
  const slides = [...document.querySelectorAll("section.slide")].filter((slide) => slide instanceof HTMLElement);
  if (slides.length === 0) return;
  let current = 0;
  /** @param {number} index */
  const turnTo = (index) => {
    current = Math.max(0, Math.min(index, slides.length - 1));
    slides.forEach((slide, i) => slide.classList.toggle("away", i !== current));
    document.querySelector("#slide-number")?.replaceChildren(`${current + 1} of ${slides.length}`);
    history.replaceState(null, "", `#${current + 1}`);
    slides[current].focus({ preventScroll: true });
    scrollTo(0, 0);
  };
  const followAddress = () => {
    const linked = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    turnTo(linked ? slides.findIndex((slide) => slide.contains(linked)) : (Number(location.hash.slice(1)) || 1) - 1);
  };
  document.querySelector("[data-action=previous]")?.addEventListener("click", () => turnTo(current - 1));
  document.querySelector("[data-action=next]")?.addEventListener("click", () => turnTo(current + 1));
  addEventListener("hashchange", followAddress);
  document.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    if (!step || event.altKey || (event.target instanceof Element && event.target.closest(".code, input, select, pre, dialog, .scroller"))) return;
    event.preventDefault();
    turnTo(current + step);
  });
  followAddress();
}
