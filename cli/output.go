package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"berth/protocol"
)

// printable quotes text that holds tabs or escape sequences, as a folder's name can.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// insisting runs attempt, and again with force if commands are running and the person agrees.
func insisting(verb string, force bool, attempt func(force bool) (protocol.Refusal, error)) error {
	refusal, err := attempt(force)
	if err != nil || len(refusal.Running) == 0 {
		return err
	}
	var list strings.Builder
	for _, running := range refusal.Running {
		fmt.Fprintf(&list, "\n  %s (in %s)", running.Command, running.Tab)
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return fmt.Errorf("still running:%s\nUse --force to %s anyway.", &list, verb) //nolint:staticcheck // Shown to the person as it is.
	}
	fmt.Fprintf(os.Stderr, "Still running:%s\nEnd them and %s? [y/N] ", &list, verb)
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("left running")
	}
	_, err = attempt(true)
	return err
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
