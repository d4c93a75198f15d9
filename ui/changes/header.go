package changes

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"

	"berth/ui/kit"
	"berth/workspace/git"
)

// header says what is compared with what, and holds the buttons.
type header struct {
	*kit.Drawing
	branch, base, added, removed *kit.Label
	merge, pullRequest           *kit.Button
	// mergeable is set when there are changes on a branch other than the one it is compared with.
	mergeable bool
}

func newHeader(actions Actions) *header {
	h := &header{
		branch:      kit.NewLabel("Changes", kit.Face{Bold: true}),
		base:        kit.NewLabel("", kit.Face{Tone: kit.Muted}),
		added:       kit.NewLabel("", kit.Face{Tone: kit.Accent}),
		removed:     kit.NewLabel("", kit.Face{Tone: kit.Danger}),
		merge:       kit.NewButton("Merge…", kit.Outlined, actions.Merge),
		pullRequest: kit.NewButton("Pull request…", kit.Outlined, actions.PullRequest),
	}
	h.branch.Icon = kit.IconBranch
	buttons := kit.Line(6, nil, h.merge, h.pullRequest, kit.NewIconButton(kit.IconClose, actions.Close).Named("Close"))
	labels := []*kit.Label{h.branch, h.base, h.added, h.removed}
	h.Drawing = kit.Draw(nil, func(room fyne.Size) {
		h.merge.Hidden, h.pullRequest.Hidden = !h.mergeable, !h.mergeable
		width := buttons.MinSize().Width
		left, right := kit.Px(12), room.Width-width-kit.Px(8)
		kit.Place(buttons, right, 0, width, room.Height)
		buttons.Refresh()
		for _, label := range labels {
			// The branch is cut short if it must be, and the others then give way whole.
			width := label.MinSize().Width
			if spare := right - kit.Px(8) - left; width > spare {
				if width = 0; label == h.branch {
					width = spare
				}
			}
			kit.Place(label, left, 0, width, room.Height)
			label.Refresh()
			if width > 0 {
				left += width + kit.Px(8)
			}
		}
	}, h.branch, h.base, h.added, h.removed, buttons)
	return h
}

func (h *header) present(diff git.Diff) {
	h.branch.Text, h.base.Text = cmp.Or(diff.Branch, "Changes"), ""
	h.added.Text, h.removed.Text = count("+", diff.Added), count("−", diff.Removed)
	h.mergeable = diff.Changed > 0 && !diff.Detached && diff.Base != "" && diff.Base != diff.Branch
	files := plural(diff.Changed, "file")
	if len(diff.Files) < diff.Changed {
		files = fmt.Sprintf("first %d of %s", len(diff.Files), files)
	}
	if diff.Branch != "" {
		h.base.Text = "against " + baseName(diff.Summary) + "  ·  " + files
	}
	h.Refresh()
}

func baseName(s git.Summary) string {
	if s.Base == "" || s.Base == s.Branch {
		return "the last commit"
	}
	return s.Base
}
