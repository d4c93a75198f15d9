// Runs in every frame, in a world of its own. A browser with no window draws no pointer, list or
// menu, so this tells Berth of them, and Berth calls answer with what the person chose.
var answer;
if (!answer) {
	answer = () => {};
	const tell = report => tellBerth(JSON.stringify(report));
	const listen = (type, handle) => addEventListener(type, event => event.isTrusted && handle(event, event.composedPath()[0]), true);

	let cursor;
	const isOverText = (element, x, y) => [...element.childNodes].slice(0, 50).some(node => {
		if (node.nodeType !== Node.TEXT_NODE) return false;
		const range = new Range();
		range.selectNode(node);
		return [...range.getClientRects()].some(box => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
	});
	listen("mouseout", () => cursor = undefined);
	listen("mousemove", (event, element) => {
		if (!(element instanceof Element)) return;
		let now = getComputedStyle(element).cursor.split(", ").pop();
		if (now === "auto" && (element.isContentEditable || isOverText(element, event.clientX, event.clientY))) now = "text";
		if (now !== cursor) tell({cursor: cursor = now});
	});

	listen("focusin", (_, element) => tell({password: element.type === "password"}));
	listen("focusout", () => tell({password: false}));

	// The browser would ask whether to open another program, in a dialog that nobody can answer.
	window.navigation?.addEventListener("navigate", event => {
		if (/^(https?|file|about|blob|data|javascript|mailto):/.test(event.destination.url) || !event.cancelable) return;
		event.preventDefault();
		tell({refused: event.destination.url});
	});

	if (window === top) {
		let title = "";
		const tellTitle = () => document.title !== title && tell({title: title = document.title});
		addEventListener("DOMContentLoaded", () => {
			tellTitle();
			new MutationObserver(tellTitle).observe(document.head ?? document, {childList: true, subtree: true, characterData: true});
		});
	}

	const offer = (event, element, question, apply) => {
		event.preventDefault();
		element.focus();
		answer = (option, text) => {
			const before = element.value + element.selectedIndex;
			apply(option, text);
			if (element.value + element.selectedIndex === before) return;
			element.dispatchEvent(new Event("input", {bubbles: true, composed: true}));
			element.dispatchEvent(new Event("change", {bubbles: true}));
		};
		const box = element.getBoundingClientRect(), framed = window !== top;
		const [x, y] = framed ? [box.left - event.clientX || 0, box.bottom - event.clientY || 0] : [box.left, box.bottom];
		tell({offer: {...question, x, y}, fromPointer: framed});
	};

	const offerOptions = (event, select) => {
		const rows = [...select.querySelectorAll("optgroup, option")].filter(row => getComputedStyle(row).display !== "none");
		const options = rows.map(row => ({label: row.label, heading: row.localName === "optgroup", disabled: row.matches(":disabled"), selected: row.selected}));
		offer(event, select, {kind: "option", options}, option => rows[option].selected = true);
	};
	const offerSuggestions = (event, input) => {
		const rows = [...input.list.options].filter(row => row.value.toLowerCase().includes(input.value.toLowerCase()));
		if (rows.length) offer(event, input, {kind: "option", options: rows.map(row => ({label: row.value}))}, option => input.value = rows[option].value);
	};
	const offerValue = (event, input) => offer(event, input, {kind: "value", text: input.type, value: input.value}, (_, text) => {
		const trial = input.cloneNode();
		trial.value = text;
		if (trial.value || !text) input.value = text;
	});

	const usable = element => element instanceof HTMLElement && !element.matches(":disabled") && !element.readOnly;
	const dropsDown = element => element.localName === "select" && !element.multiple && element.size <= 1 && getComputedStyle(element).appearance !== "base-select";
	const hasPicker = element => element.localName === "input" && ["date", "time", "datetime-local", "month", "week", "color"].includes(element.type);
	const isOnButton = (event, input) => input.getBoundingClientRect().right - event.clientX < 24 + parseFloat(getComputedStyle(input).paddingRight);

	listen("mousedown", (event, element) => {
		if (event.button === 0 && usable(element) && dropsDown(element)) offerOptions(event, element);
	});
	listen("click", (event, element) => {
		if (!usable(element)) return;
		if (hasPicker(element) && (element.type === "color" || isOnButton(event, element))) offerValue(event, element);
		else if (element.list && isOnButton(event, element)) offerSuggestions(event, element);
	});
	listen("keydown", (event, element) => {
		if (!usable(element)) return;
		const opens = event.key === " " || event.key === "F4" || (event.altKey && event.key === "ArrowDown");
		if (dropsDown(element) && (opens || event.key === "Enter")) offerOptions(event, element);
		else if (hasPicker(element) && opens) offerValue(event, element);
		else if (element.list && event.key === "ArrowDown") offerSuggestions(event, element);
	});

	// Listening last lets a page put up a menu of its own.
	listen("contextmenu", event => addEventListener("contextmenu", () => {
		if (event.defaultPrevented) return;
		event.preventDefault();
		const link = event.composedPath().find(element => element instanceof HTMLAnchorElement && element.href);
		tell({offer: {kind: "menu", text: link?.href}, fromPointer: true});
	}, {once: true}));
}
