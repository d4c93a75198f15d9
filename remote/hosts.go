package remote

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"berth/config"
)

// ConfiguredHosts suggests the names on the Host lines of ~/.ssh/config.
func ConfiguredHosts() (hosts []string) {
	text, _ := os.ReadFile(config.ExpandHome("~/.ssh/config")) // Without one there is nothing to suggest.
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == '"' })
		if len(words) == 0 || !strings.EqualFold(words[0], "Host") {
			continue
		}
		for _, host := range words[1:] {
			if !strings.ContainsAny(host, "*?!") && CheckHost(host) == nil && !slices.Contains(hosts, host) {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}
