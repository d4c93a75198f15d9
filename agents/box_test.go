package agents

import (
	"os"
	"path/filepath"
	"testing"

	"berth/term"
)

// FuzzScreens checks that no screen, at any size, breaks the reading of states and input boxes.
func FuzzScreens(f *testing.F) {
	recordings, _ := filepath.Glob(filepath.Join("testdata", "screens", "*.ansi"))
	for i, path := range recordings {
		recording, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(recording, uint8(140>>(i%8)), uint8(32>>(i%6)))
	}
	f.Fuzz(func(t *testing.T, output []byte, cols, rows uint8) {
		terminal := term.New(term.Size{Cols: int(cols), Rows: int(rows)}, 0)
		terminal.Write(output)
		frame, _ := terminal.NewView().Frame()
		for _, agent := range builtIn {
			status := NewTracker(agent, "", nil).Observe(term.Info{}, terminal.ScreenText)
			if status.Question != "" && status.State != Blocked || len([]rune(status.Question)) > maxQuestionRunes {
				t.Errorf("%s: %+v", agent.Name, status)
			}
			if agent.findBox != nil {
				agent.findBox(newScreen(frame))
			}
		}
	})
}
