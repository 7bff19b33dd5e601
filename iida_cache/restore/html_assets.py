"""The style sheet and the script of the HTML page. The styles are scoped, and fit a light or a dark notebook."""

STYLE = """
.iida-cache { font-family: system-ui, "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif }
.iida-cache header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between }
.iida-cache h1 { font-size: 1.15rem; margin: 0 0 .8rem }
.iida-cache h2 { font-size: .95rem; margin: 1.4rem 0 .2rem; overflow-wrap: anywhere }
.iida-cache h2 span { font-weight: normal; opacity: .7; margin-left: 1.2em }
.iida-cache .legend { display: flex; flex-wrap: wrap; align-items: baseline; gap: .4em 1em; font-size: .8rem }
.iida-cache .legend .zero { font-size: 1em }
.iida-cache article { position: relative }
.iida-cache .row { display: flex; gap: 1rem; align-items: baseline; border-top: 1px solid #8883 }
.iida-cache .row > :first-child {
  flex: 0 0 1.6rem; margin-right: 1rem; text-align: right; font-size: .75rem; opacity: .55
}
.iida-cache .row > :nth-child(2) { flex: 1; min-width: 0 }
.iida-cache .row > :nth-child(3) { flex: 0 0 28%; min-width: 0 }
.iida-cache .titles { border: 0; padding: .3rem 0; font-size: .75rem; opacity: .65 }
.iida-cache .row p { margin: .55rem 0; font-size: 1.1rem; line-height: 3; text-align: left; overflow-wrap: anywhere }
.iida-cache ul { display: flex; flex-wrap: wrap; gap: .25rem; margin: .6rem 0; padding: 0; list-style: none }
.iida-cache li { padding: .05em .45em; border-radius: .3em; background: #8882; font-size: .78rem; opacity: .75 }
.iida-cache .antecedent, .iida-cache .used { background: hsl(var(--hue) 85% 58% / .28); opacity: 1 }
.iida-cache .antecedent { padding: .12em .1em; border-radius: .25em }
.iida-cache .mention { border-bottom: 3px solid hsl(var(--hue) 85% 58% / .55) }
.iida-cache .speaker { margin-right: .8em; font-size: .8em; opacity: .75 }
.iida-cache .predicate { text-decoration: underline #888 2px; text-underline-offset: .35em }
.iida-cache .zero {
  display: inline-block; margin: 0 .2em; padding: 0 .55em; font-size: .8em; line-height: 1.7; vertical-align: .08em;
  border: 1.5px dashed hsl(var(--hue) 70% 50%); border-radius: 1em; background: hsl(var(--hue) 85% 58% / .1);
  user-select: none; cursor: default
}
body.iida-cache .zero[data-at] { background: color-mix(in srgb, hsl(var(--hue) 85% 58%) 10%, Canvas) }
.iida-cache .exophor { border: 1.5px dashed #888; background: #8881 }
.iida-cache small { margin-left: .45em; font-size: .75em; opacity: .7 }
.iida-cache .lit { outline: 2px solid hsl(var(--hue) 70% 50%) }
.iida-cache svg { position: absolute; inset: 0; width: 100%; height: 100%; z-index: -1; overflow: visible }
.iida-cache path { fill: none; stroke: hsl(var(--hue) 70% 50%); stroke-width: 1.5; opacity: .5; stroke-linejoin: round }
.iida-cache path.lit { outline: 0; stroke-width: 2.5; opacity: 1 }
.iida-cache path.far:not(.lit) { display: none }
@media (max-width: 40rem) {
  .iida-cache .row { flex-wrap: wrap; row-gap: 0 }
  .iida-cache .row > :nth-child(3) { flex-basis: 100% }
  .iida-cache .titles { display: none }
}
"""

# Arrows depend on where lines wrap, so the browser draws them. They run between the lines and in the margin, so that
# none crosses the text. A long one shows only while it is pointed at.
SCRIPT = """
function draw(article) {
  const origin = article.getBoundingClientRect(), antecedents = new Map(), lanes = new Map();
  for (const each of article.querySelectorAll(".antecedent")) antecedents.set(each.dataset.at, each);
  const paths = [...article.querySelectorAll(".zero[data-at]")].map(zero => {
    const from = zero.getBoundingClientRect(), to = antecedents.get(zero.dataset.at).getClientRects()[0];
    if (!lanes.has(zero.dataset.at)) lanes.set(zero.dataset.at, lanes.size % 4);
    const lane = lanes.get(zero.dataset.at), lift = 7 + 2.5 * lane, rise = from.top - to.top;
    const x0 = from.left + from.width / 2 - origin.left, y0 = from.top - origin.top;
    const x1 = to.left + to.width / 2 - origin.left, y1 = to.top - 1 - origin.top;
    const margin = zero.closest("p").getBoundingClientRect().left - origin.left - 8 - 5 * lane;
    const way = Math.abs(rise) < from.height ? `V${y1 - lift}` : `V${y0 - lift} H${margin} V${y1 - lift}`;
    return `<path d="M${x0},${y0} ${way} H${x1} V${y1} m-3,-4 l3,4 l3,-4" data-entity="${zero.dataset.entity}"
      style="${zero.getAttribute("style")}" class="${Math.abs(rise) > 180 ? "far" : ""}"/>`;
  });
  article.querySelector("svg")?.remove();
  article.insertAdjacentHTML("beforeend", `<svg aria-hidden="true">${paths.join("")}</svg>`);
}
function light(event) {
  document.querySelectorAll(".lit").forEach(each => each.classList.remove("lit"));
  const pointed = event.target.closest?.("[data-entity]");
  const same = pointed?.closest("article").querySelectorAll(`[data-entity="${pointed.dataset.entity}"]`);
  same?.forEach(each => each.classList.add("lit"));
}
addEventListener("mouseover", light);
addEventListener("focusin", light);
addEventListener("DOMContentLoaded", () => {
  const resized = new ResizeObserver(entries => entries.forEach(entry => draw(entry.target)));
  const seen = new IntersectionObserver(entries => {
    for (const entry of entries) resized[entry.isIntersecting ? "observe" : "unobserve"](entry.target);
  });
  const articles = [...document.querySelectorAll("article")];
  articles.slice(0, 5).forEach(draw);  // before the first paint; the others when they are scrolled to
  articles.forEach(article => seen.observe(article));
});
"""
