package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"berth/config/keys"
	"berth/config/tomltext"
)

const (
	keysTable    = "keys"
	schemesTable = "schemes"

	// maxUnknownKeys keeps some other program's file from burying the window in warnings.
	maxUnknownKeys = 50
)

// decoder turns a file's entries into Settings.
type decoder struct {
	file     string
	settings Settings
	warnings []*Problem
	// lines holds where each known key is set, by its folded name.
	lines map[string]int
	// places holds each named table's index in its family's list.
	places   map[string]int
	bindings []keys.Binding
}

// decode returns the settings and warnings that data holds, or its first mistake.
func decode(file string, data []byte) (*tomltext.Document, Loaded) {
	document, err := tomltext.Parse(data)
	if mistake, ok := errors.AsType[*tomltext.Error](err); ok {
		return nil, Loaded{Err: &Problem{File: file, Line: mistake.Line, Message: mistake.Message}}
	} else if err != nil {
		return nil, Loaded{Err: &Problem{File: file, Message: err.Error()}}
	}
	d := decoder{file: file, settings: Defaults(), lines: map[string]int{}, places: map[string]int{}}
	if err := d.readAll(document.Entries); err != nil {
		return nil, Loaded{Err: err}
	}
	loaded := Loaded{Settings: d.settings}
	slices.SortStableFunc(d.warnings, func(a, b *Problem) int { return cmp.Compare(a.Line, b.Line) })
	for _, warning := range d.warnings {
		loaded.Warnings = append(loaded.Warnings, warning.Error())
	}
	return document, loaded
}

func (d *decoder) readAll(entries []tomltext.Entry) error {
	// Schemes come first, as a setting may name one that is defined below it.
	if err := d.readSchemes(entries); err != nil {
		return err
	}
	for _, entry := range entries {
		if sameName(entry.Path[0], schemesTable) {
			continue
		}
		if err := d.read(entry); err != nil {
			return d.problem(entry, err.Error())
		}
	}
	d.applyBindings()
	return nil
}

func (d *decoder) read(entry tomltext.Entry) error {
	table := entry.Path[0]
	for _, family := range families {
		if sameName(table, family.name()) {
			return family.read(d, entry)
		}
	}
	if len(entry.Path) == 1 {
		if isTable(table) {
			return expectTable(entry)
		}
		d.unknown(entry, knownKeys)
		return nil
	}
	if action, ok := findName(entry.Path[1], keys.AllActions()); ok && sameName(table, keysTable) {
		return d.readBinding(action, entry)
	}
	for _, setting := range declarations {
		if about := setting.about(); sameName(table, about.table) && sameName(entry.Path[1], about.key) {
			value, err := d.claim(entry, 2)
			if err != nil {
				return err
			}
			return setting.read(&d.settings, value)
		}
	}
	d.unknown(entry, knownKeys)
	return nil
}

func isTable(name string) bool {
	return sameName(name, keysTable) ||
		slices.ContainsFunc(declarations, func(setting declaration) bool { return sameName(name, setting.about().table) })
}

func expectTable(entry tomltext.Entry) error {
	if entry.Value.Kind != tomltext.Table {
		return mismatch("a table, ["+dotted(entry)+"]", entry.Value)
	}
	return nil
}

// claim returns the value of the known key made of the first depth parts of
// the entry's path. TOML itself lets a key repeat in another letter case.
func (d *decoder) claim(entry tomltext.Entry, depth int) (tomltext.Value, error) {
	return d.claimAs(tomltext.Fold(dotted(entry)), entry, depth)
}

func (d *decoder) claimAs(key string, entry tomltext.Entry, depth int) (tomltext.Value, error) {
	if len(entry.Path) > depth {
		return tomltext.Value{Kind: tomltext.Table}, nil
	}
	if line, repeated := d.lines[key]; repeated {
		return tomltext.Value{}, fmt.Errorf("already set on line %d; remove one of the two", line)
	}
	d.lines[key] = entry.Line
	return entry.Value, nil
}

var knownKeys = func() []string {
	var known []string
	for _, setting := range declarations {
		known = append(known, setting.about().Key())
	}
	for _, action := range keys.AllActions() {
		known = append(known, bindingKey(action))
	}
	return known
}()

// unknown warns of a key. An unknown table is named through its keys.
func (d *decoder) unknown(entry tomltext.Entry, known []string) {
	switch {
	case entry.Value.Kind == tomltext.Table || entry.Value.Kind == tomltext.TableList:
	case len(d.warnings) < maxUnknownKeys:
		d.warnings = append(d.warnings, d.problem(entry, "unknown key, ignored; the nearest is "+nearest(dotted(entry), known)))
	case len(d.warnings) == maxUnknownKeys:
		d.warnings = append(d.warnings, d.problem(entry, "unknown key, ignored; any further ones are not listed"))
	}
}

func (d *decoder) problem(entry tomltext.Entry, message string) *Problem {
	return &Problem{File: d.file, Line: entry.Line, Key: fmt.Sprintf("%.100s", dotted(entry)), Message: message}
}

func dotted(entry tomltext.Entry) string { return strings.Join(entry.Path, ".") }
