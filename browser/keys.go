package browser

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"berth/term"
)

// primary is the modifier of Copy and Paste.
var primary = map[bool]term.Mods{false: term.Ctrl, true: term.Super}[runtime.GOOS == "darwin"]

// domKey is a key's KeyboardEvent.code and its Windows virtual key, which pages see as keyCode.
type domKey struct {
	code    string
	virtual int64
}

var domKeys = map[term.KeyCode]domKey{
	term.KeyEscape: {"Escape", 27}, term.KeyEnter: {"Enter", 13}, term.KeyKeypadEnter: {"NumpadEnter", 13}, term.KeyTab: {"Tab", 9},
	term.KeyBackspace: {"Backspace", 8}, term.KeyInsert: {"Insert", 45}, term.KeyDelete: {"Delete", 46},
	term.KeyLeft: {"ArrowLeft", 37}, term.KeyUp: {"ArrowUp", 38}, term.KeyRight: {"ArrowRight", 39}, term.KeyDown: {"ArrowDown", 40},
	term.KeyPageUp: {"PageUp", 33}, term.KeyPageDown: {"PageDown", 34}, term.KeyEnd: {"End", 35}, term.KeyHome: {"Home", 36},
	' ': {"Space", 32}, ';': {"Semicolon", 186}, '=': {"Equal", 187}, ',': {"Comma", 188}, '-': {"Minus", 189}, '.': {"Period", 190},
	'/': {"Slash", 191}, '`': {"Backquote", 192}, '[': {"BracketLeft", 219}, '\\': {"Backslash", 220}, ']': {"BracketRight", 221}, '\'': {"Quote", 222},
}

func domKeyOf(code term.KeyCode) domKey {
	upper := unicode.ToUpper(rune(code))
	switch {
	case code >= 'a' && code <= 'z':
		return domKey{"Key" + string(upper), int64(upper)}
	case code >= '0' && code <= '9':
		return domKey{"Digit" + string(upper), int64(upper)}
	case code >= term.KeyF1 && code <= term.KeyF24:
		return domKey{fmt.Sprintf("F%d", code-term.KeyF1+1), 112 + int64(code-term.KeyF1)}
	}
	return domKeys[code]
}

// keyEvent is false for text that no one key typed, such as an input method's.
func keyEvent(key term.Key) (_ input.DispatchKeyEventParams, isKey bool) {
	dom := domKeyOf(key.Code)
	event := input.DispatchKeyEventParams{
		Type: "rawKeyDown", Modifiers: modifiers(key.Mods), Code: dom.code, WindowsVirtualKeyCode: dom.virtual,
		Key: key.Text, Text: key.Text, AutoRepeat: new(key.Action == term.KeyRepeat),
	}
	switch {
	case key.Code == term.KeyEnter || key.Code == term.KeyKeypadEnter:
		event.Key, event.Text = "Enter", "\r"
	case key.Code > unicode.MaxRune:
		event.Key, event.Text = dom.code, ""
	case key.Text == "":
		event.Key = string(cmp.Or(key.Shifted, rune(key.Code)))
	}
	if event.Text != "" {
		event.Type = "keyDown"
	}
	return event, utf8.RuneCountInString(key.Text) <= 1
}

// macBindings stand in for the system's, which a browser with no window does not consult.
var macBindings = map[term.Key]string{
	{Code: term.KeyLeft, Mods: term.Alt}: "moveWordLeft", {Code: term.KeyRight, Mods: term.Alt}: "moveWordRight",
	{Code: term.KeyLeft, Mods: term.Super}: "moveToLeftEndOfLine", {Code: term.KeyRight, Mods: term.Super}: "moveToRightEndOfLine",
	{Code: term.KeyUp, Mods: term.Super}: "moveToBeginningOfDocument", {Code: term.KeyDown, Mods: term.Super}: "moveToEndOfDocument",
	{Code: 'a', Mods: term.Ctrl}: "moveToBeginningOfParagraph", {Code: 'e', Mods: term.Ctrl}: "moveToEndOfParagraph",
	{Code: term.KeyBackspace}: "deleteBackward", {Code: term.KeyDelete}: "deleteForward",
	{Code: term.KeyBackspace, Mods: term.Alt}: "deleteWordBackward", {Code: term.KeyBackspace, Mods: term.Super}: "deleteToBeginningOfLine",
	{Code: 'z', Mods: term.Super}: "undo", {Code: 'z', Mods: term.Super | term.Shift}: "redo",
	{Code: 'a', Mods: term.Super}: string(SelectAll), {Code: 'c', Mods: term.Super}: string(Copy), {Code: 'x', Mods: term.Super}: string(Cut),
}

func editingCommands(key term.Key) []string {
	if primary != term.Super {
		return nil
	}
	if command := macBindings[term.Key{Code: key.Code, Mods: key.Mods}]; command != "" {
		return []string{command}
	}
	if command := macBindings[term.Key{Code: key.Code, Mods: key.Mods &^ term.Shift}]; strings.HasPrefix(command, "move") {
		return []string{command + "AndModifySelection"}
	}
	return nil
}
