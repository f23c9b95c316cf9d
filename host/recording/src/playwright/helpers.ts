// What exported tests may need beyond Playwright's own calls. A test gets a copy of the functions that it uses.
// Blank lines part them, and each calls only those after it.
import { createHmac } from 'node:crypto';
import { expect, type BrowserContext, type FrameLocator, type Locator, type Page } from '@playwright/test';

/** The secret of this name in the environment. For an `otpauth://` address, that is its current code. */
function secret(name: string): string {
  const variable = `KASHSEARCH_SECRET_${name.toUpperCase()}`;
  const value = process.env[`KASHSEARCH_SECRET_${name}`] || process.env[variable];
  if (!value) throw new Error(`Set ${variable}`);
  if (!/^\s*otpauth:/i.test(value)) return value;
  const fields = new URL(value).searchParams;
  const letters =
    fields
      .get('secret')
      ?.toUpperCase()
      .match(/[A-Z2-7]/g) ?? [];
  const bits = letters.map((it) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(it).toString(2).padStart(5, '0'));
  const key = Buffer.from((bits.join('').match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)));
  const time = Buffer.alloc(8);
  time.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 1000 / Number(fields.get('period') ?? 30))));
  const mac = createHmac(fields.get('algorithm') ?? 'sha1', key)
    .update(time)
    .digest();
  const code = mac.readUInt32BE(mac[mac.length - 1] & 15) & 0x7fffffff;
  return String(code)
    .padStart(10, '0')
    .slice(-Number(fields.get('digits') ?? 6));
}

/** Whether `target` shows up within three seconds. */
async function appears(target: Locator): Promise<boolean> {
  return target
    .first()
    .waitFor({ timeout: 3000 })
    .then(
      () => true,
      () => false,
    );
}

/** Gives a field of any kind a value. */
async function enter(target: Locator, value: string): Promise<void> {
  if (await target.evaluate((it) => it instanceof HTMLSelectElement)) await target.selectOption(value);
  else await target.fill(value);
}

/** Puts `text` in the place of `words` in a field. */
async function replace(target: Locator, words: string, text: string): Promise<void> {
  await highlight(target, words);
  await (text ? target.page().keyboard.insertText(text) : target.page().keyboard.press('Delete'));
}

/** Selects `words` within `target`, where they have to stand once. Whole words beat parts of one. */
async function highlight(target: Locator, words: string): Promise<void> {
  const text = await target.evaluate((it) =>
    it.matches('input, textarea') ? (it as HTMLInputElement).value : it.textContent!,
  );
  const whole = [...text.matchAll(new RegExp(`(?<!\\w(?=\\w))${escaped(words)}(?!(?<=\\w)\\w)`, 'g'))];
  const places = whole.length ? whole : [...text.matchAll(new RegExp(escaped(words), 'g'))];
  expect(places, `the places of "${words}"`).toHaveLength(1);
  const stretch = [places[0].index, places[0].index + places[0][0].length];
  await target.evaluate((it: HTMLElement, [start, end]) => {
    it.focus();
    if (it.matches('input, textarea')) return (it as HTMLInputElement).setSelectionRange(start, end);
    const [texts, range] = [document.createTreeWalker(it, NodeFilter.SHOW_TEXT), new Range()];
    for (let passed = 0; passed < end && texts.nextNode(); passed += (texts.currentNode as Text).length) {
      const node = texts.currentNode as Text;
      if (passed <= start && start < passed + node.length) range.setStart(node, start - passed);
      if (end <= passed + node.length) range.setEnd(node, end - passed);
    }
    getSelection()!.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }, stretch);
}

/** Picks options in a native select, a group of radios or a scripted list. */
async function select(list: Locator, labels: string[]): Promise<void> {
  if (await list.evaluate((it) => it instanceof HTMLSelectElement)) return void (await list.selectOption(labels));
  const isGroup = (await list.getByRole('radio').or(list.getByRole('checkbox')).count()) > 0;
  const options = list.page().locator('[role=option], [role^=menuitem]').filter({ visible: true });
  for (const [place, label] of labels.entries()) {
    const text = list.page().getByText(like(label)).filter({ visible: true });
    // Options that have no role are known only by being within the list.
    const option = options
      .filter({ has: text })
      .or(text.and(options.or(list.locator('*'))))
      .last();
    const isOpen = place ? await option.isVisible() : await options.and(list.locator('*')).count();
    if (!isGroup && !isOpen) await list.click();
    await (isGroup ? list.getByLabel(like(label)).check() : option.click());
  }
}

/** Picks an option that is named without its list. */
async function choose(option: Locator): Promise<void> {
  const native = await option.evaluate((it) => (it instanceof HTMLOptionElement ? it.index : null));
  if (native === null) await option.click();
  else await option.locator('xpath=ancestor::select').selectOption({ index: native });
}

/** Gives files to a file input, or to the chooser that `target` opens. */
async function upload(target: Locator, paths: string[]): Promise<void> {
  if (await target.evaluate((it) => it instanceof HTMLInputElement && it.type === 'file'))
    return target.setInputFiles(paths);
  const [chooser] = await Promise.all([target.page().waitForEvent('filechooser'), target.click()]);
  await chooser.setFiles(paths);
}

/** Drags `target` by so many pixels. */
async function dragBy(target: Locator, by: { x: number; y: number }): Promise<void> {
  await target.hover();
  const [{ mouse }, box] = [target.page(), (await target.boundingBox())!];
  await mouse.down();
  await mouse.move(box.x + box.width / 2 + by.x, box.y + box.height / 2 + by.y, { steps: 10 });
  await mouse.up();
}

/** Turns the wheel over an element, or over the middle of the page. */
async function scroll(
  page: Page,
  way: { x: number; y: number },
  how: { screens?: number; pixels?: number; within?: Locator },
): Promise<void> {
  const { width, height } = (await how.within?.boundingBox()) ?? page.viewportSize()!;
  await (how.within ? how.within.hover() : page.mouse.move(width / 2, height / 2));
  const distance = how.pixels ?? (how.screens ?? 1) * (way.x ? width : height);
  await page.mouse.wheel(way.x * distance, way.y * distance);
}

/** Imitates a device from here on. That takes Chromium, since Playwright itself sets a device only for a whole test. */
async function emulate(page: Page, device: 'phone' | 'tablet' | 'desktop'): Promise<void> {
  const [width, height] = { phone: [390, 844], tablet: [820, 1180], desktop: [1280, 720] }[device];
  const [mobile, session] = [device !== 'desktop', await page.context().newCDPSession(page)];
  const { product } = await session.send('Browser.getVersion');
  const form = `${product.replace('Headless', '')} ${device === 'phone' ? 'Mobile ' : ''}Safari/537.36`;
  const userAgent = mobile ? `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) ${form}` : '';
  await page.setViewportSize({ width, height });
  await session.send('Emulation.setUserAgentOverride', { userAgent });
  await session.send('Emulation.setTouchEmulationEnabled', { enabled: mobile });
  await session.send('Emulation.setDeviceMetricsOverride', { width, height, mobile, deviceScaleFactor: 1 });
}

/** Opens `url` in a new tab. */
async function openTab(context: BrowserContext, url: string): Promise<Page> {
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Numbers the tabs from 1 as they open. The function that it gives waits for one of them. */
function numberTabs(first: Page): (number: number) => Promise<Page> {
  const tabs = [first];
  first.context().on('page', (page) => tabs.push(page));
  return async (number) => {
    await expect.poll(() => tabs.length, `tab ${number} has not opened`).toBeGreaterThanOrEqual(number);
    return tabs[number - 1];
  };
}

/** Accepts alerts, and gives each other dialog the first answer in the list that it gives. */
function answerDialogs(context: BrowserContext): { accept: boolean; text?: string }[] {
  const answers: { accept: boolean; text?: string }[] = [];
  context.on('dialog', (dialog) => {
    const answer = dialog.type() === 'alert' ? { accept: true } : answers.shift();
    return answer?.accept ? dialog.accept(answer.text ?? dialog.defaultValue()) : dialog.dismiss();
  });
  return answers;
}

/** Answers the requests that match, whatever their origin. */
async function mock(context: BrowserContext, pattern: RegExp, status: number, body: string): Promise<void> {
  const types = { '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
  const guess = /^\s*[[{]/.test(body) ? 'application/json' : /^\s*</.test(body) ? 'text/html' : 'text/plain';
  await context.route(pattern, (route) => {
    const { pathname } = new URL(route.request().url());
    const type = Object.entries(types).find(([end]) => pathname.endsWith(end))?.[1] ?? guess;
    return route.fulfill({ status, body, contentType: `${type}; charset=utf-8` });
  });
}

/** Collects each tab's console errors and requests, from when its page opened. */
function watchPages(context: BrowserContext) {
  const empty = () => ({ errors: [] as string[], failures: [] as string[], answers: [] as [string, string, number][] });
  const logs = new Map<Page, ReturnType<typeof empty>>();
  const watch = (page: Page) => {
    const log = () => logs.get(page)!;
    logs.set(page, empty());
    page.on('request', (it) => {
      if (it.isNavigationRequest() && !it.frame().parentFrame() && !it.redirectedFrom()) logs.set(page, empty());
    });
    page.on('pageerror', (error) => log().errors.push(error.message));
    // The browser's own complaints about requests have no arguments.
    page.on('console', (it) => /error|assert/.test(it.type()) && it.args().length && log().errors.push(it.text()));
    page.on(
      'requestfailed',
      (it) => /abort|cancel/i.test(it.failure()?.errorText ?? '') || log().failures.push(it.url()),
    );
    page.on('response', (it) => {
      log().answers.unshift([it.request().method(), it.url(), it.status()]);
      if (it.status() >= 400) log().failures.push(it.url());
    });
  };
  context.on('page', watch).pages().forEach(watch);
  return (page: Page) => logs.get(page)!;
}

/** The status of the newest of `answers` whose address ends as `end` does. */
function statusOf(answers: [string, string, number][], end: string, method?: string): string | undefined {
  return answers.find(([its, url]) => (method ?? its) === its && requests(`*${end}`).test(url))?.[2].toString();
}

/** The addresses that hold `pattern`. With a `*`, it has to reach the end of the path or the query. */
function requests(pattern: string): RegExp {
  return new RegExp(
    pattern
      .split('*')
      .map((part) => escaped(part))
      .join('.*') + (pattern.includes('*') ? '(\\?|$)' : ''),
    'i',
  );
}

/** The states that the one element of `target` is in. */
async function statesOf(target: Locator): Promise<string[] | undefined> {
  if ((await target.count()) !== 1) return undefined;
  const native = {
    selected: ':checked',
    expanded: '[open] > summary',
    pressed: '',
    required: ':required',
    invalid: ':user-invalid',
    readonly: '[readonly]',
  };
  const rules = Object.entries(native).map(([state, rule]) => [state, `:is([aria-${state}=true], ${rule})`]);
  return target.evaluate((it, rules) => rules.filter(([, rule]) => it.matches(rule)).map(([state]) => state), rules);
}

/** The value of `target` or, if there is no such field, the text beside `label`. */
async function valueOf(target: Locator, label: string): Promise<string | undefined> {
  if ((await target.count()) === 1) {
    return target.evaluate((it: HTMLElement) => {
      if (it instanceof HTMLSelectElement) return [...it.selectedOptions].map((option) => option.label).join(', ');
      return it instanceof HTMLInputElement || it instanceof HTMLTextAreaElement ? it.value : it.innerText;
    });
  }
  const start = `^\\s*${escaped(label)}\\s*(:\\s*|$)`;
  const captions = target.page().getByText(new RegExp(start, 'i')).filter({ visible: true });
  if ((await captions.count()) !== 1) return undefined;
  return captions.evaluate((it: HTMLElement, start) => {
    const next = it.nextSibling?.textContent?.replace(/^\s*:/, '').trim() || it.nextElementSibling?.textContent;
    return it.innerText.replace(new RegExp(start, 'i'), '') || next || '';
  }, start);
}

/** The number in `text`, as English writes it. */
function numberIn(text: string | undefined): number | undefined {
  const digits = text?.replace(/[^\d.-]/g, '');
  return digits ? Number(digits) : undefined;
}

/** The controls with this label or, if there are none, the text. */
function control(scope: Page | Locator, label: string): Locator {
  const roles = ['link', 'menuitem', 'tab', 'treeitem', 'option'] as const;
  const buttons = scope.getByRole('button', { name: like(label) });
  const controls = roles
    .reduce((all, role) => all.or(scope.getByRole(role, { name: like(label) })), buttons)
    .or(field(scope, label));
  const anything = controls.page().locator('body').filter({ hasNot: controls }).locator('*');
  return controls.or(scope.getByText(like(label)).filter({ visible: true }).and(anything));
}

/** What shows these whole words, or has them as its label. */
function shown(scope: Page | Locator, words: string): Locator {
  const text = scope.getByText(new RegExp(`(?<!\\w)${escaped(words)}(?!\\w)`, 'i'));
  const named = scope.getByAltText(like(words)).or(scope.getByRole('button', { name: like(words) }));
  return text.or(named).or(field(scope, words)).filter({ visible: true });
}

/** The fields with this label or placeholder. */
function field(scope: Page | Locator, label: string): Locator {
  const roles = [
    'textbox',
    'searchbox',
    'spinbutton',
    'combobox',
    'listbox',
    'slider',
    'checkbox',
    'switch',
    'radio',
    'radiogroup',
  ] as const;
  const others = scope.getByLabel(like(label)).or(scope.getByPlaceholder(like(label)));
  const inputs = others.and(
    others.page().locator('input:visible, textarea:visible, input[type=file], [contenteditable]:visible'),
  );
  return roles.reduce((all, role) => all.or(scope.getByRole(role, { name: like(label) })), inputs);
}

/** What has `text` as one whole piece of its own text. A closing `…` stands for the rest of a long one. */
function showing(root: Page | FrameLocator, text: string): Locator {
  return text.endsWith('…') ? root.getByText(text.slice(0, -1)) : root.locator(`text=${JSON.stringify(text)}`);
}

/** A selector that keeps an element only if the nearest heading before it, or its group, is `heading`. */
function under(heading: string): string {
  const text = `concat("", "${heading.replace(/…$/, '').replaceAll('"', `", '"', "`)}")`;
  const headings = 'self::h1 or self::h2 or self::h3 or self::h4 or self::h5 or self::h6 or @role="heading"';
  const group = `ancestor::*[@aria-label=${text} or *[self::legend or self::caption][normalize-space()=${text}]]`;
  return `xpath=self::*[${group} or preceding::*[${headings}][1][contains(normalize-space(), ${text})]]`;
}

/** A whole label, whatever its letter case, signs and icons. If it is `counted`, a number may stand at either end. */
function like(label: string, { counted = false } = {}): RegExp {
  const words = label.match(/[\p{L}\p{N}]+/gu);
  const [gap, edge] = ['[^\\p{L}\\p{N}]*', counted ? '[^\\p{L}]*' : '[^\\p{L}\\p{N}]*'];
  return words ? new RegExp(`^${edge}${words.join(gap)}${edge}$`, 'iu') : exactly(label);
}

/** An address that is or starts with `text`, which may leave out the scheme or the origin. */
function address(text: string, { whole }: { whole: boolean }): RegExp {
  return new RegExp(
    `^(\\w+://([^/]*(?=/))?)?${escaped(whole ? text.replace(/\/$/, '') : text)}${whole ? '/?$' : ''}`,
    'i',
  );
}

function exactly(text: string): RegExp {
  return new RegExp(`^\\s*${escaped(text)}\\s*$`, 'i');
}

function containing(text: string): RegExp {
  return new RegExp(escaped(text), 'i');
}

function startingWith(text: string): RegExp {
  return new RegExp(`^\\s*${escaped(text)}`, 'i');
}

function endingWith(text: string): RegExp {
  return new RegExp(`${escaped(text)}\\s*$`, 'i');
}

/** `text` as part of a regular expression, in which a space stands for any white space. */
function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
}
