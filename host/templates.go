package host

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"berth/protocol"
	"berth/workspace"
	"berth/workspace/clave"
)

// template is a group of one of a workspace's files.
type template struct {
	in    *workspace.Workspace
	file  *layoutFile
	index int
}

func (t template) group() clave.Group { return t.file.Groups[t.index] }

func (t template) id() protocol.TemplateID {
	return protocol.TemplateID(fmt.Sprintf("l-%.5x", sha256.Sum256(fmt.Appendf(nil, "%s %d %s", t.in.ID, t.index, t.file.Path))))
}

// reviewText is everything that a template runs or loads, for a card.
func (t template) reviewText() (text string) {
	for _, item := range t.group().Review() {
		text += fmt.Sprintf("\n%s: %s", strings.TrimSpace(string(item.Kind)+" "+item.System), item.Text)
		if item.Dir != "" {
			text += " (in " + item.Dir + ")"
		}
	}
	return text
}

func (f *layoutFile) names() (names []string) {
	for _, group := range f.Groups {
		names = append(names, group.Name)
	}
	return names
}

func (h *Host) templatesLocked(in *workspace.Workspace) (all []template) {
	if f := h.followed[in.ID]; f != nil {
		for _, file := range f.files {
			for index := range file.Groups {
				all = append(all, template{in, file, index})
			}
		}
	}
	return all
}

// templateOfLocked returns the template that a live group is pinned to: by name, which survives
// a reordering of the file, else by position, which survives a renaming.
func (h *Host) templateOfLocked(in *workspace.Workspace, group *workspace.Group) (template, bool) {
	source, f := group.Source, h.followed[in.ID]
	if source == nil || f == nil {
		return template{}, false
	}
	i := slices.IndexFunc(f.files, func(file *layoutFile) bool { return file.Path == source.Path })
	if i < 0 {
		return template{}, false
	}
	file := f.files[i]
	inPlace := source.Index >= 0 && source.Index < len(file.Groups)
	if inPlace && file.Groups[source.Index].Name == source.Name {
		return template{in, file, source.Index}, true
	}
	if named := slices.Index(file.names(), source.Name); named >= 0 {
		return template{in, file, named}, true
	}
	if inPlace && !slices.Contains(source.Names, file.Groups[source.Index].Name) {
		return template{in, file, source.Index}, true
	}
	return template{}, false
}

// liveGroupsLocked returns the newest group that each of a workspace's templates was launched as.
func (h *Host) liveGroupsLocked(in *workspace.Workspace) map[template]*workspace.Group {
	live := map[template]*workspace.Group{}
	for _, group := range in.Groups {
		if t, pinned := h.templateOfLocked(in, group); pinned {
			live[t] = group
		}
	}
	return live
}

func (h *Host) findTemplateLocked(c *caller, within protocol.WorkspaceTarget, target protocol.TemplateID) (template, error) {
	workspaces := h.state.Shared()
	if within != "" {
		in, err := h.findWorkspaceLocked(c, within)
		if err != nil {
			return template{}, err
		}
		workspaces = []*workspace.Workspace{in}
	}
	var all []template
	for _, in := range workspaces {
		all = append(all, h.templatesLocked(in)...)
	}
	name := string(target)
	return pick("template", name, all, func(t template) string { return fmt.Sprintf("%s (%s in %s)", t.id(), t.group().Name, t.in.Name) },
		[]func(template) bool{
			func(t template) bool { return t.id() == target },
			func(t template) bool { return t.group().Name == name },
			func(t template) bool { return strings.EqualFold(t.group().Name, name) },
		},
		func(t template) bool { return t.in == h.ownWorkspaceLocked(c) }, func(t template) bool { return t.in == h.activeWorkspaceLocked(c) })
}

func (h *Host) trustedLocked(file *layoutFile) bool { return h.trustsLocked(file, file.Digest) }

// trustsLocked reports whether content with this digest is trusted where file is.
func (h *Host) trustsLocked(file *layoutFile, digest clave.Digest) bool {
	repository := h.state.Repository(file.repository)
	return digest == "" || (repository != nil && slices.Contains(repository.Trusted, string(digest))) ||
		slices.ContainsFunc(h.state.TrustedFolders, func(dir string) bool { return file.resolved != "" && workspace.Within(dir, file.resolved) })
}

func (h *Host) trustLocked(file *layoutFile) {
	if !h.trustedLocked(file) {
		choices := h.state.Choices(file.repository)
		choices.Trusted = append(choices.Trusted, string(file.Digest))
	}
}

func (h *Host) describeLocked(t template, live *workspace.Group) protocol.Template {
	described := protocol.Template{ID: t.id(), Workspace: t.in.ID, File: t.file.Path, Group: t.group(), Trusted: h.trustedLocked(t.file)}
	if live != nil {
		described.Live = live.ID
	}
	return described
}

// templates lists those of one workspace, or with no id those of all.
func (h *Host) templates(c *caller, id workspace.ID) (layouts protocol.Layouts, _ error) {
	if id == "" {
		h.awaitLayouts(c)
	}
	h.awaitLayouts(c, id)
	var dir string
	h.locked(func() {
		for _, in := range h.state.Shared() {
			if id != "" && in.ID != id {
				continue
			}
			live := h.liveGroupsLocked(in)
			for _, t := range h.templatesLocked(in) {
				layouts.Templates = append(layouts.Templates, h.describeLocked(t, live[t]))
			}
			if f := h.followed[in.ID]; in.ID == id && f != nil {
				dir, layouts.Problems, layouts.Profile, layouts.PinPath = in.Dir, f.problems, h.layoutOptionsLocked(in).Profile, h.pinPathLocked(in)
			}
		}
	})
	for i := range layouts.Templates {
		t := &layouts.Templates[i]
		if t.Group.Logo != "" && c.window != nil {
			if logo, err := t.Group.Logo.Read(); err == nil {
				t.Logo = &logo
			}
		}
		t.Group.Logo = ""
	}
	if dir != "" {
		layouts.Profiles = clave.Profiles(dir)
	}
	return layouts, nil
}

// addFile makes a file one of a workspace's, if discovery does not, and reads it in.
func (h *Host) addFile(c *caller, in *workspace.Workspace, file workspace.File) error {
	h.awaitLayouts(c, in.ID)
	h.rereadLayouts(in)
	var known bool
	err := h.edit(func() error {
		known = slices.ContainsFunc(h.templatesLocked(in), func(t template) bool { return t.file.Path == file.Path })
		if !known && !slices.Contains(in.Files, file) {
			in.Files = append(in.Files, file)
		}
		return nil
	})
	if !known {
		h.rereadLayouts(in)
	}
	return err
}

func (h *Host) openLayout(c *caller, path string) (found []protocol.Template, _ error) {
	var in *workspace.Workspace
	if err := h.edit(func() (err error) {
		in, err = h.findWorkspaceLocked(c, "")
		return err
	}); err != nil {
		return nil, err
	}
	root := filepath.Dir(path)
	if clave.ProjectDir(path) == in.Dir {
		root = in.Dir
	}
	if _, err := clave.Load(path, root); err != nil {
		return nil, err
	}
	if err := h.addFile(c, in, workspace.File{Path: path, Root: root}); err != nil {
		return nil, err
	}
	layouts, err := h.templates(c, in.ID)
	return slices.DeleteFunc(layouts.Templates, func(t protocol.Template) bool { return t.File != path }), err
}

func (h *Host) setProfile(_ *caller, args protocol.SetProfileArgs) (none, error) {
	var in *workspace.Workspace
	err := h.edit(func() (err error) {
		if in, err = h.sharedWorkspaceLocked(args.Workspace); err == nil {
			in.Profile = args.Profile
		}
		return err
	})
	if err == nil {
		h.rereadLayouts(in)
	}
	return none{}, err
}

func (h *Host) makeMyCopy(c *caller, id protocol.TemplateID) (string, error) {
	var t template
	var personal string
	err := h.look(func() (err error) {
		if t, err = h.findTemplateLocked(c, "", id); err == nil {
			personal = h.layoutOptionsLocked(t.in).ID()
		}
		return err
	})
	if err != nil || personal == "" {
		return "", cmp.Or(err, errors.New("a workspace whose profile is default.clave has no personal files; choose another profile, or none"))
	}
	copied, err := clave.MakeMyCopy(t.file.File, personal)
	if err != nil {
		return "", err
	}
	// Running groups go with the copy, as it takes the shared file's place.
	err = h.edit(func() error {
		for _, group := range t.in.Groups {
			if group.Source != nil && group.Source.Path == t.file.Path {
				group.Source.Path = copied.Path
			}
		}
		return nil
	})
	h.rereadLayouts(t.in)
	return copied.Path, err
}
