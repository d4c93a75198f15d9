package host

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"berth/document"
	"berth/document/textfile"
	"berth/protocol"
	"berth/workspace"
)

// grantPanelFile is stored, so its value stays.
const grantPanelFile = "side-panel"

// judgeFilesLocked settles where each path leads, and takes a card for those outside the agent's folder.
func (h *Host) judgeFilesLocked(c *caller, files []*textfile.Pinned, r *ruling) error {
	if c.agent == nil {
		return errNoPanelOwner
	}
	// Never the caller's word for it.
	p := h.panes[c.self.ID]
	home, _ := filepath.EvalSymlinks(cmp.Or(p.agentDir, p.Info().WorkDir))
	if err := pinFiles(files); err != nil {
		return err
	}
	for _, file := range files {
		if r.action += "\n" + file.Real; file.Real != file.Path {
			r.action += " (by the link " + file.Path + ")"
		}
		r.unless(c.unchecked() || (home != "" && workspace.Within(home, file.Real)), grantPanelFile, file.Real)
	}
	return nil
}

func pinFiles(files []*textfile.Pinned) (err error) {
	for _, file := range files {
		if *file, err = textfile.Pin(file.Path); err != nil {
			return err
		}
	}
	return nil
}

// pinForPerson does for the person's own request what a rule has done for an agent's.
func pinForPerson(c *caller, files []*textfile.Pinned) error {
	if c.self != nil {
		return nil
	}
	return pinFiles(files)
}

func filesToOpen(args *protocol.OpenSidePanelArgs) []*textfile.Pinned {
	if args.File != nil {
		return []*textfile.Pinned{args.File}
	}
	return args.Draft.Files()
}

func checkOpening(args protocol.OpenSidePanelArgs) error {
	switch {
	case (args.File == nil) == (args.Draft.Email == nil):
		return errors.New("give exactly one of path and email")
	case args.File == nil:
		return nil
	case args.Draft.ForEmail():
		return errors.New("attachments and signatures are for an email, not for a path")
	case document.KindOf(args.File.Path) == "":
		return fmt.Errorf("the side panel edits .md, .markdown, .html and .htm files, and not %s; clave_open_file shows any file", filepath.Base(args.File.Path))
	}
	return nil
}

func mayOpenSidePanel(h *Host, c *caller, args *protocol.OpenSidePanelArgs) (r ruling, _ error) {
	if r.action = "Open in the side panel, to read and change:"; args.File == nil {
		r.action = "Draft an email in the side panel"
		if len(args.Draft.Files()) > 0 {
			r.action += ", reading into it:"
		}
	}
	if err := cmp.Or(checkOpening(*args), h.countOpeningLocked(c)); err != nil {
		return r, err
	}
	err := h.judgeFilesLocked(c, filesToOpen(args), &r)
	return r, err
}

func mayUpdateSidePanel(h *Host, c *caller, args *protocol.UpdateSidePanelArgs) (r ruling, _ error) {
	if r.action = "Update the side panel"; len(args.Update.Files()) > 0 {
		r.action = "Read into the email in the side panel:"
	}
	err := h.judgeFilesLocked(c, args.Update.Files(), &r)
	return r, err
}
