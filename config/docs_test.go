package config

import (
	"fmt"
	"regexp"
	"testing"

	"berth/config/keys"
	"berth/docs/generated"
)

func TestManualMatchesTheCode(t *testing.T) {
	generated.Check(t, "settings.md", "settings", settingsTable())
	generated.Check(t, "settings.md", "schemes", schemesList())
	generated.Check(t, "settings.md", "agents", agentTables.manual())
	generated.Check(t, "settings.md", "profiles", profileTables.manual())
	generated.Check(t, "settings.md", "repositories", repositoryTables.manual())
	generated.Check(t, "keys.md", "keys", keysTables())
}

func TestManualExamplesLoad(t *testing.T) {
	for _, page := range []string{"../docs/settings.md", "../docs/keys.md"} {
		for _, example := range regexp.MustCompile("(?s)```toml(.*?)```").FindAllStringSubmatch(readText(t, page), -1) {
			load(t, example[1])
		}
	}
}

var row, heading, code = generated.Row, generated.Heading, generated.Code

func settingsTable() string {
	table := heading("Key", "Default", "Takes", "Meaning")
	for _, setting := range declarations {
		about := setting.about()
		table += row(code(about.Key()), code(about.defaultText), about.expected, about.description)
	}
	return table
}

func (f family[T]) manual() string {
	table := heading("Key", "Takes", "Meaning")
	for _, member := range f.members {
		table += row(code(member.key), member.expected, member.description)
	}
	return table
}

func schemesList() string {
	names := map[bool][]string{}
	for _, scheme := range builtInSchemes {
		names[scheme.IsDark()] = append(names[scheme.IsDark()], scheme.Name)
	}
	return fmt.Sprintf("- Dark: %s.\n- Light: %s.\n- Colour keys: %s.\n", code(names[true]...), code(names[false]...), code(colorKeys...))
}

func keysTables() string {
	var tables, section string
	for _, action := range keys.AllActions() {
		if action.Section() != section {
			section = action.Section()
			tables += "\n### " + section + "\n\n" + heading("Action", "Does", "Linux", "macOS", "Windows")
		}
		cells := []string{code(string(action)), action.Title()}
		for _, system := range []keys.OS{keys.Linux, keys.MacOS, keys.Windows} {
			defaults, _ := keys.NewMap(system)
			var chords []string
			for _, chord := range defaults.Chords(action) {
				chords = append(chords, chord.StringOn(system))
			}
			cells = append(cells, code(chords...))
		}
		tables += row(cells...)
	}
	return tables
}
