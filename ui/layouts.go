package ui

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"berth/protocol"
	"berth/ui/kit"
	"berth/ui/link"
	"berth/ui/native"
	"berth/ui/nav"
	"berth/ui/picture"
	"berth/workspace"
	"berth/workspace/clave"
)

// layouts is the window's copy of what the workspace in view offers.
type layouts struct {
	protocol.Layouts
	workspace workspace.ID
	version   int
	logos     map[protocol.TemplateID]fyne.Resource
	// refreshPicker is set once the picker has been opened.
	refreshPicker func()
}

func (w *window) followLayouts() {
	in, l := w.workspace, &w.layouts
	if in == nil || in.ID != l.workspace {
		*l = layouts{}
	}
	if in == nil || (in.ID == l.workspace && in.LayoutsVersion == l.version) {
		return
	}
	l.workspace, l.version = in.ID, in.LayoutsVersion
	link.Ask(w.link, protocol.Templates, in.ID, func(fresh protocol.Layouts) {
		if l.workspace != in.ID || l.version != in.LayoutsVersion {
			return
		}
		l.Layouts = fresh
		w.showLayouts()
		go func() {
			logos := logosOf(fresh.Templates)
			native.Do(func() {
				if l.workspace == in.ID && l.version == in.LayoutsVersion && len(logos)+len(l.logos) > 0 {
					l.logos = logos
					w.showLayouts()
				}
			})
		}()
	})
}

func (w *window) showLayouts() {
	if w.showSnapshot(w.snapshot); w.layouts.refreshPicker != nil {
		w.layouts.refreshPicker()
	}
}

// logosOf leaves out those that cannot be drawn. Fyne never sees a repository's own bytes.
func logosOf(templates []protocol.Template) map[protocol.TemplateID]fyne.Resource {
	const side = 64
	logos := map[protocol.TemplateID]fyne.Resource{}
	for _, template := range templates {
		if template.Logo == nil {
			continue
		}
		if small, err := picture.Thumbnail(template.Logo.Data, side); err == nil {
			logos[template.ID] = fyne.NewStaticResource(fmt.Sprintf("%x.png", sha256.Sum256(small)), small)
		}
	}
	return logos
}

// Logo implements nav.Window.
func (w *window) Logo(id protocol.TemplateID) fyne.Resource { return w.layouts.logos[id] }

func (w *window) shortPath(path string) string {
	if w.workspace != nil && workspace.Within(w.workspace.Dir, path) {
		path, _ = filepath.Rel(w.workspace.Dir, path)
	}
	return path
}

// reportLayouts names what is wrong in the workspace's files, and a running group's file that
// awaits review.
func (w *window) reportLayouts() {
	var problem, changed kit.Notice
	if problems := w.layouts.Problems; len(problems) > 0 {
		first := problems[0]
		edit := protocol.EditFileArgs{File: first.File, Line: first.Line}
		first.File = w.shortPath(first.File)
		problem = kit.Notice{Text: first.Error(), Problem: true, Choices: []kit.Choice{{Text: "Open file", Emphasis: kit.Outlined, Run: posting(w, protocol.EditFile, edit)}}}
		all := fmt.Sprint(problems)
		problem.OnDismissed = func() { w.dismissedProblems[all] = true }
		if w.dismissedProblems[all] {
			problem = kit.Notice{}
		} else if len(problems) > 1 {
			problem.Text += fmt.Sprintf("\nand %d more", len(problems)-1)
			problem.Choices = slices.Insert(problem.Choices, 0, kit.Choice{Text: "Show all", Emphasis: kit.Outlined, Run: w.showLayoutProblems})
		}
	}
	if w.workspace != nil {
		for _, group := range w.workspace.Groups {
			if group.Unreviewed {
				changed = kit.Notice{Icon: kit.IconShield, Text: fmt.Sprintf("%s has changed. %s keeps its old commands until you have reviewed it.", w.shortPath(group.File), group.Name), Choices: []kit.Choice{
					{Text: "Review…", Emphasis: kit.Outlined, Run: func() { w.launch(protocol.LaunchArgs{Template: group.Template}, nil) }},
				}}
			}
		}
	}
	w.notices.Keep("layout problems", problem)
	w.notices.Keep("layout changed", changed)
}

func (w *window) showLayoutProblems() {
	var text reading
	for _, problem := range w.layouts.Problems {
		problem.File = w.shortPath(problem.File)
		text.add("•", 2, problem.Error(), kit.Text)
	}
	w.showReading("Problems in .clave files", "`berth check FILE` lists the same.", text, dismiss)
}

// templateOptions lists templates under their categories, those with none first.
func (w *window) templateOptions(templates []protocol.Template, pick func(protocol.Template)) (options []kit.Option) {
	templates = slices.Clone(templates)
	slices.SortStableFunc(templates, func(a, b protocol.Template) int {
		return cmp.Compare(strings.ToLower(a.Group.Category), strings.ToLower(b.Group.Category))
	})
	var category string
	for _, t := range templates {
		if t.Group.Toolbar {
			continue
		}
		if !strings.EqualFold(t.Group.Category, category) {
			category = t.Group.Category
			options = append(options, kit.Option{Item: kit.Item{Title: category, Heading: true, Disabled: true}})
		}
		item := kit.Item{Icon: kit.IconLayout, IconTone: kit.Muted, Tint: nav.Tint(string(t.Group.Color)), Picture: w.Logo(t.ID), Title: t.Group.Name, Detail: w.shortPath(t.File)}
		if !t.Trusted {
			item.Trailing = "not reviewed"
		} else if t.Live != "" {
			item.Trailing = "running"
		}
		options = append(options, kit.Option{Item: item, Run: func() { pick(t) }})
	}
	return options
}

func (w *window) pickTemplate(placeholder string, pick func(protocol.Template)) {
	w.layouts.refreshPicker = kit.ShowPicker(w.Canvas(), placeholder, "", func(query string) []kit.Option {
		options := w.templateOptions(w.layouts.Templates, pick)
		if len(options) == 0 {
			return []kit.Option{{Item: kit.Item{Title: "No .clave file in this workspace. Put tabs in a group and save it to make one.", Disabled: true}}}
		}
		return kit.Fuzzy(options)(query)
	})
}

func (w *window) launchAgain(t protocol.Template) {
	w.launch(protocol.LaunchArgs{Template: t.ID, Again: true}, nil)
}

// launch starts a template, by way of its review if it needs one, and then calls started if it is set.
func (w *window) launch(args protocol.LaunchArgs, started func(protocol.Launched)) {
	link.Ask(w.link, protocol.LaunchTemplate, args, func(launched protocol.Launched) {
		if launched.Review != nil {
			w.review(*launched.Review, func(verdict protocol.Verdict) {
				args.Verdict, args.Digest = verdict, launched.Review.Digest
				w.launch(args, started)
			})
		} else if started != nil {
			started(launched)
		}
	})
}

func (w *window) review(review protocol.Review, decide func(protocol.Verdict)) {
	const labelWidth = 21
	var text reading
	var heading, dir string
	for _, item := range review.Items {
		if own := strings.TrimSuffix(item.Group+" › "+item.Session, " › "); own != heading {
			heading, dir = own, ""
			text.heading(heading)
		}
		tone := kit.Text
		if item.Kind == clave.KindPermissions {
			tone = kit.Danger
		}
		if item.Dir != dir && item.Dir != "" {
			dir = item.Dir
			text.add("in", labelWidth, w.shortPath(dir), kit.Muted)
		}
		if item.System != "" {
			text.add("on", labelWidth, item.System, kit.Muted)
		}
		text.add(string(item.Kind), labelWidth, item.Text, tone)
	}
	const deliberate = 500 * time.Millisecond
	trustFolder := func() {
		body := kit.NewParagraph("Every .clave file in "+review.Folder+" will run without review, including changes that you pull and repositories that you clone there later.", kit.Face{Tone: kit.Muted})
		kit.ShowDialog(w.Canvas(), "Trust the whole folder?", body, kit.Choice{Text: "Trust folder", Emphasis: kit.Destructive, Pause: deliberate, Run: func() { decide(protocol.TrustFolder) }})
	}
	w.showReading("Review "+w.shortPath(review.File), "This is everything the file runs or loads. Open safely starts agents without its prompts and flags, and only types its commands.", text,
		cancel,
		kit.Choice{Text: "Trust folder…", Emphasis: kit.Outlined, Run: trustFolder},
		kit.Choice{Text: "Trust", Emphasis: kit.Outlined, Pause: deliberate, Run: func() { decide(protocol.TrustFile) }},
		kit.Choice{Text: "Open safely", Emphasis: kit.Primary, Run: func() { decide(protocol.OpenSafely) }})
}

// openLayout launches a file's only template, or lets the person pick one of several.
func (w *window) openLayout(path string) {
	link.Ask(w.link, protocol.OpenLayout, path, func(templates []protocol.Template) {
		options := w.templateOptions(templates, func(t protocol.Template) { w.launch(protocol.LaunchArgs{Template: t.ID}, nil) })
		switch launchable := slices.DeleteFunc(slices.Clone(options), func(o kit.Option) bool { return o.Disabled }); len(launchable) {
		case 0:
		case 1:
			launchable[0].Run()
		default:
			kit.ShowPicker(w.Canvas(), "Launch a template of "+filepath.Base(path), "", kit.Fuzzy(options))
		}
	})
}

// PressToolbar implements nav.Window.
func (w *window) PressToolbar(template protocol.Template, terminal int, showTab bool) {
	w.launch(protocol.LaunchArgs{Template: template.ID}, func(launched protocol.Launched) {
		if terminal < len(launched.Terminals) {
			ref := protocol.TerminalRef{Group: launched.Group, Terminal: launched.Terminals[terminal].ID}
			protocol.RunTerminal.Post(w.Client(), protocol.RunTerminalArgs{TerminalRef: ref, ShowTab: showTab})
		}
	})
}

func (w *window) makeMyCopy(template protocol.TemplateID) {
	link.Ask(w.link, protocol.MakeMyCopy, template, func(path string) {
		w.notices.Say(w.shortPath(path) + " now takes the shared file's place for you.")
	})
}

func (w *window) chooseProfile(in protocol.WorkspaceInfo) {
	option := func(title, detail, profile string, current bool) kit.Option {
		item := kit.Item{Icon: kit.IconLayout, IconTone: kit.Muted, Title: title, Detail: detail}
		if current {
			item.Trailing = "in use"
		}
		return kit.Option{Item: item, Run: posting(w, protocol.SetProfile, protocol.SetProfileArgs{Workspace: in.ID, Profile: profile})}
	}
	options := []kit.Option{option("None", "look through the whole folder", workspace.NoProfile, w.layouts.Profile == "")}
	for _, path := range w.layouts.Profiles {
		options = append(options, option(w.shortPath(path), "", path, path == w.layouts.Profile))
	}
	kit.ShowPicker(w.Canvas(), "The file whose autoDiscover says how others are found", "", kit.Fuzzy(options))
}
