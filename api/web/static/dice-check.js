// The button that checks the dice: it sets audit-worker.js going, and puts the answer into words.
//
// The section's attributes follow the live page; all that is written here is under `data-keep`.
"use strict";

(() => {
  const SAMPLES = [1, 2, 5]; // The page gives each plural for these numbers.
  const UNPROVED = ["unrevealed", "abandoned", "table"];
  const language = document.documentElement.lang;
  const [plurals, numbers] = [new Intl.PluralRules(language), new Intl.NumberFormat(language)];
  const times = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  const part = (name) => document.getElementById(`check-${name}`);
  // An update can take the section away, as when a sign-in ends.
  const given = (name) => JSON.parse(document.getElementById("check")?.dataset[name] ?? "null");
  const [words, counted, addresses] = ["words", "counted", "addresses"].map(given);
  const memory = checkedHead(given("campaign"), addresses.spare);
  let running = false;
  let outcome = null;

  const fill = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, gap) => values[gap]);
  const say = (name, values) => fill(words[name], values);

  function count(name, n) {
    const form = SAMPLES.findIndex((sample) => plurals.select(sample) === plurals.select(n));
    return fill(counted[form < 0 ? SAMPLES.length - 1 : form][name], { n: numbers.format(n) });
  }

  function element(tag, properties, ...content) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...content);
    return made;
  }

  const line = (className, ...content) => element("p", { className }, ...content);
  const item = (className, ...content) => element("li", { className }, ...content);
  const list = (heading, items) => (items.length ? [element("h3", {}, say(heading)), element("ul", {}, ...items)] : []);
  const cite = (number) =>
    element("a", { className: "cite", dir: "ltr", href: `${addresses.entries}/${number}` }, `#${number}`);
  const dice = (tally, kinds, lead = () => []) =>
    kinds.filter((kind) => tally[kind]).map((kind) => item(kind, ...lead(), count(kind, tally[kind])));

  function ofAward({ each }, evidence) {
    const items = evidence.flatMap((number) => dice(each[number], ["checked", ...UNPROVED], () => [cite(number), ": "]));
    return list("award", items.length ? items : [item("", say("noDice"))]);
  }

  const blankedChain = ({ blanked, entries }) => (blanked.length ? say("erasedChain") : count("chain", entries));

  function ofSoundLog({ report, earlier, evidence }) {
    const proved = [item("checked", blankedChain(report)), ...dice(report, ["checked", "revealed"])];
    const unproved = dice(report, [...UNPROVED, "sealed", "erasedSecrets"]);
    const { blanked } = report;
    if (blanked.length) unproved.push(item("", count("blanked", blanked.length), ...blanked.slice(0, 20).flatMap((n) => [" ", cite(n)]), blanked[20] ? " …" : ""));
    const unchanged = earlier && say(blanked[0] <= earlier.entries ? "playUnchanged" : "unchanged", { entry: earlier.entries, time: times.format(earlier.time) });
    if (earlier?.unproved) unproved.push(item("", say("olderHash", { entry: earlier.unproved, time: times.format(earlier.time) })));
    else if (earlier?.spare) unproved.push(item("", unchanged, " ", say("spare")));
    else if (earlier) proved.push(item("checked", unchanged));
    const alarmed = memory.read()?.alarm;
    const kept = memory.lasts() ? say("remembered") : say("forgetful");
    return [
      alarmed ? line("verdict", say("soundButOther")) : line("verdict sound", say("sound")),
      ...(evidence ? ofAward(report, evidence) : []),
      ...list("proved", proved),
      ...list("unproved", unproved),
      line("head", say("head", { entry: report.entries }), " ", element("code", {}, report.hash.slice(0, 16))),
      ...(alarmed ? [] : [line("head", kept)]),
    ];
  }

  function ofFault(fault) {
    const link = fault.entry <= given("head") ? [" ", cite(fault.entry)] : [];
    return [line("verdict wrong", say("wrong")), line("refusal", say(fault.code, fault), ...link)];
  }

  function showOutcome() {
    const { report, fault, failure } = outcome;
    const told = report ? ofSoundLog(outcome) : fault ? ofFault(fault) : [line("refusal", say(failure))];
    part("result").replaceChildren(...told);
  }

  function showAlarm() {
    const kept = memory.read();
    const text = kept?.alarm && say(kept.alarm.code, { entry: kept.entries, time: times.format(kept.time), last: kept.alarm.last });
    const button = element("button", { type: "button", id: "check-accept" }, say("accept"));
    part("alarm")?.replaceChildren(...(text ? [element("div", { className: "refusal" }, line("", text), button)] : []));
  }

  function showAge() {
    if (part("stale")) part("stale").hidden = !(outcome?.report?.entries < given("head"));
  }

  function showProgress(done) {
    const total = Math.max(done, given("head"));
    const bar = part("progress");
    if (!bar) return;
    Object.assign(bar.querySelector("progress"), { max: total, value: done });
    bar.querySelector("small").textContent = say("progress", { done: numbers.format(done), total: numbers.format(total) });
  }

  function setRunning(now) {
    running = now;
    if (!part("start")) return;
    part("start").setAttribute("aria-disabled", now); // `disabled` would drop the focus.
    part("progress").hidden = !now;
  }

  async function audited(wanted) {
    let worker;
    try {
      worker = new Worker(addresses.worker);
      return await new Promise((resolve, reject) => {
        worker.onerror = reject;
        worker.onmessage = ({ data }) => (data.progress ? showProgress(data.progress) : resolve(data));
        worker.postMessage({ address: addresses.export, wanted });
      });
    } catch {
      return { failure: "lost" };
    } finally {
      worker?.terminate();
    }
  }

  async function checked() {
    const [kept, shown, evidence] = [memory.read(), Object.entries(given("shown")), given("evidence")];
    const answer = await audited([kept?.entries, ...shown.map(([number]) => Number(number))]);
    const { report } = answer;
    if (!report) return answer;
    if (memory.read()?.hash !== kept?.hash) return checked(); // Another tab has moved the head on.
    // A sound log proves nothing of this page unless it is the one that the page was made from.
    const ours = shown.every(([number, hash]) => report.each[number]?.hash === hash);
    if (ours) return { report, evidence, earlier: memory.advance(report) };
    if (kept && report.each[kept.entries]?.hash !== kept.hash) memory.advance(report); // To raise the alarm.
    return { failure: "otherLog" };
  }

  async function check() {
    outcome = null;
    setRunning(true);
    showAge();
    showProgress(0);
    part("result").replaceChildren(line("unseen", say("checking")));
    outcome = await checked();
    await memory.copied();
    setRunning(false);
    if (!part("result")) return; // They have signed out, or become a viewer.
    showAlarm();
    showOutcome();
    showAge();
  }

  function accept() {
    memory.accept();
    showAlarm();
    if (outcome) showOutcome();
    part("start").focus();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.id === "check-start" && !running) check();
    if (target.id === "check-accept") accept();
  });
  new MutationObserver(showAge).observe(document.body, { attributeFilter: ["data-head"] });
  showAlarm();
})();
