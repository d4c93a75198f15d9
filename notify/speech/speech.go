// Package speech says text aloud with the system's own command.
package speech

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"berth/shell"
)

// commands are tried in order. Each reads its text from standard input, where it cannot be an option.
func commands() [][]string {
	switch runtime.GOOS {
	case "darwin":
		return [][]string{{"say"}}
	case "windows":
		return [][]string{{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", `[Console]::InputEncoding = [Text.Encoding]::UTF8
Add-Type -AssemblyName System.Speech
(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())`}}
	}
	return [][]string{{"spd-say", "--wait", "--pipe-mode"}, {"espeak-ng", "--stdin"}}
}

// markup is what say, espeak-ng and spd-say would take for commands of their own.
var markup = strings.NewReplacer("[", " ", "]", " ", "<", " ", ">", " ", "!", ".", "\n", " ")

var speaking sync.Mutex

// Say returns once text has been spoken, after anything that was being said.
func Say(env shell.Env, text string) error {
	speaking.Lock()
	defer speaking.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var names []string
	for _, argv := range commands() {
		names = append(names, argv[0])
		if path, err := shell.LookPath(shell.Local(env), argv[0], ""); err == nil {
			speaker := exec.CommandContext(ctx, path, argv[1:]...)
			speaker.Env, speaker.Stdin = env, strings.NewReader(markup.Replace(text)+"\n")
			if err := speaker.Run(); err != nil {
				return fmt.Errorf("%s: %w", argv[0], err)
			}
			return nil
		}
	}
	return fmt.Errorf("install %s", strings.Join(names, " or "))
}
