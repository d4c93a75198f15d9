package settings

import (
	"fyne.io/fyne/v2"

	"berth/config"
	"berth/protocol"
	"berth/secret"
	"berth/ui/kit"
	"berth/ui/link"
)

// stored is a row for each thing that the host keeps in the keyring, with a button that removes it.
func stored[T any](w *Window, list protocol.Command[protocol.None, []T], remove protocol.Command[T, protocol.None], verb, empty string, describe func(T) (name, detail string)) field {
	rows := kit.Column(10)
	show := func(all []T) {
		rows.Objects = nil
		for _, one := range all {
			name, detail := describe(one)
			words := kit.Column(0, kit.NewLabel(name, kit.Face{}), kit.NewLabel(detail, kit.Face{Tone: kit.Muted, Small: true}))
			rows.Objects = append(rows.Objects, kit.Line(16, words, words, kit.NewButton(verb, kit.Outlined, func() {
				link.Try(w.owner.Link(), remove, one, func(_ protocol.None, err error) { w.saved(err) })
			})))
		}
		if len(all) == 0 {
			rows.Objects = []fyne.CanvasObject{kit.NewParagraph(empty, kit.Face{Tone: kit.Muted})}
		}
		rows.Refresh()
		if relayout := w.pages[w.current].relayout; relayout != nil {
			relayout()
		}
		kit.Repaint(w.root)
	}
	return field{control: control{rows, func(config.Settings) { link.Ask(w.owner.Link(), list, protocol.None{}, show) }}}
}

func (w *Window) secretsPage() page {
	return form(iconKey, "Secrets", stored(w, protocol.Secrets, protocol.ForgetSecret, "Forget",
		"Nothing is remembered. When an agent asks for a secret, its card can keep the value in the system's keyring.",
		func(entry secret.Entry) (string, string) { return entry.Name, entry.Repository }))
}

const iconKey kit.Icon = "M7.5 5.5a3 3 0 1 0 6 0a3 3 0 1 0-6 0M8.4 7.6L2.5 13.5M4 12l1.5 1.5M6 10l1.5 1.5"
