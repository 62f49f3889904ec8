/**
 * Keeps the end of `content` in view as it grows, until the reader scrolls up or works on something in it.
 * Gives a function that goes back to the end, and follows again.
 */
export function follower(scroller: HTMLElement, content: HTMLElement): () => void {
  let follows = true;
  let top = 0;

  function toEnd(): void {
    if (follows) scroller.scrollTop = scroller.scrollHeight;
    top = scroller.scrollTop;
  }

  scroller.addEventListener("scroll", () => {
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 8;
    if (scroller.scrollTop !== top) follows = isAtEnd || (follows && scroller.scrollTop > top);
    top = scroller.scrollTop;
  });
  // What the reader unfolds must stay where they clicked, unless an answer is still to come.
  content.addEventListener("click", () => (follows &&= content.querySelector(".turn[aria-busy]") !== null), { capture: true });
  new ResizeObserver(toEnd).observe(content);
  return () => {
    follows = true;
    toEnd();
  };
}
