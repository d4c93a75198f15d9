package kit

import (
	"cmp"
	"fmt"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Icon is the outline of a line icon on a 16 by 16 grid, as SVG path data.
type Icon string

const frame = "M3.5 2.5h9a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-9a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2z"

const ring = "M8 2.5a5.5 5.5 0 0 1 0 11a5.5 5.5 0 0 1 0-11z"

// The icons.
const (
	IconNone       Icon = ""
	IconPlus       Icon = "M8 3.5v9M3.5 8h9"
	IconMinus      Icon = "M3.5 8h9"
	IconClose      Icon = "M4.5 4.5l7 7M11.5 4.5l-7 7"
	IconCheck      Icon = "M3.5 8.5l3 3l6-7"
	IconUp         Icon = "M4.5 10l3.5-3.5l3.5 3.5"
	IconDown       Icon = "M4.5 6.5l3.5 3.5l3.5-3.5"
	IconChevron    Icon = "M6.5 4.5l3.5 3.5l-3.5 3.5"
	IconPrompt     Icon = "M3 4.5l3.5 3.5l-3.5 3.5M8.5 11.5h4.5"
	IconRunning    Icon = "M5 3.5l7.5 4.5l-7.5 4.5z"
	IconWorking    Icon = "M8 2.5a5.5 5.5 0 1 1-5.5 5.5"
	IconDone       Icon = ring + "M5.7 8.2l1.6 1.6l3-3.4"
	IconFailed     Icon = ring + "M6 6l4 4M10 6l-4 4"
	IconExited     Icon = "M4.5 4.5h7v7h-7z"
	IconAlert      Icon = "M8 2.5l6 10.5h-12zM8 6.5v2.7M8 11v0.2"
	IconInfo       Icon = ring + "M8 7.6v3M8 5.4v0.2"
	IconBell       Icon = "M3 11.5h10l-1.3-2v-3a3.7 3.7 0 0 0-7.4 0v3zM6.8 13.7h2.4"
	IconFolder     Icon = "M1.5 4.5a1 1 0 0 1 1-1h3.5l1.5 2h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1z"
	IconSidebar    Icon = frame + "M5.5 2.5v11"
	IconSplitRight Icon = frame + "M8 2.5v11"
	IconSplitDown  Icon = frame + "M1.5 8h13"
	IconZoomed     Icon = "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4"
	IconSearch     Icon = "M7 2.5a4.5 4.5 0 0 1 0 9a4.5 4.5 0 0 1 0-9zM10.3 10.3l3.2 3.2"
	IconSliders    Icon = "M2 5h6.2M11.8 5h2.2M2 11h2.2M7.8 11h6.2M10 3.2a1.8 1.8 0 0 1 0 3.6a1.8 1.8 0 0 1 0-3.6zM6 9.2a1.8 1.8 0 0 1 0 3.6a1.8 1.8 0 0 1 0-3.6z"
	IconKeyboard   Icon = "M2.5 3.5h11a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1zM4.4 6.5h0.2M7.9 6.5h0.2M11.4 6.5h0.2M5 9.5h6"
	IconContrast   Icon = ring + "M8 2.5v11M8 6h5M8 10h5"
	IconBranch     Icon = "M4.5 2v8.2M4.5 10.2a1.8 1.8 0 0 1 0 3.6a1.8 1.8 0 0 1 0-3.6zM11.5 2.7a1.8 1.8 0 0 1 0 3.6a1.8 1.8 0 0 1 0-3.6zM11.5 6.3a5.5 5.5 0 0 1-5.2 5.7"
	IconDiff       Icon = "M8 2.5v7M4.5 6h7M4.5 13h7"
	IconLayout     Icon = frame + "M6.5 2.5v11M6.5 8h8"
	IconCopy       Icon = "M6.5 5.5h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1zM2.5 10v-6.5a1 1 0 0 1 1-1h6.5"
	IconPaused     Icon = "M6 4v8M10 4v8"
	IconAgent      Icon = "M7 3l1.3 4.2l4.2 1.3l-4.2 1.3l-1.3 4.2l-1.3-4.2l-4.2-1.3l4.2-1.3zM12.5 2v3M11 3.5h3"
	IconGlobe      Icon = ring + "M2.5 8h11M8 2.5c3 3 3 8 0 11c-3-3-3-8 0-11z"
	IconShield     Icon = "M8 2l5 1.8v4c0 3-2 5.2-5 6.2c-3-1-5-3.2-5-6.2v-4z"
	IconUser       Icon = "M8 2.5a2.6 2.6 0 0 1 0 5.2a2.6 2.6 0 0 1 0-5.2zM3 13.5c0.5-5 9.5-5 10 0"
	IconDocument   Icon = "M4.5 2h5l3 3v8a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1v-10a1 1 0 0 1 1-1zM6 8h4M6 10.7h4"
	IconMore       Icon = "M3 8h1M7.5 8h1M12 8h1"
	IconClip       Icon = "M12.8 7.6l-5 5a3 3 0 0 1-4.3-4.3l5.3-5.3a2 2 0 0 1 2.9 2.9l-5.2 5.2a1 1 0 0 1-1.4-1.4l4.6-4.6"
	IconMail       Icon = "M2.5 3.5h11a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1zM2 4.5l6 4.5l6-4.5"
	IconUndo       Icon = "M5.5 3l-3 3l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7h-3"
)

var claveIcons = map[string]Icon{
	"fire":     "M8 2c0.5 3 4 4 4 7.8a4 4 0 0 1-8 0c0-1.6 0.8-2.6 1.5-3.3c0.3 1 0.8 1.5 1.3 1.7c-0.3-2.2 0-4.4 1.2-6.2z",
	"bolt":     "M9 2l-5.5 7h4l-0.5 5l5.5-7h-4z",
	"rocket":   "M13.5 2.5c0 4-2.5 7-6.5 9l-2.5-2.5c2-4 5-6.5 9-6.5zM5.5 7h-3l2.5-2.5h2.7M9 10.5v3l2.5-2.5v-2.7M4 12l-1.5 1.5",
	"eye":      "M1.5 8c3-5.8 10-5.8 13 0c-3 5.8-10 5.8-13 0zM8 6.2a1.8 1.8 0 0 1 0 3.6a1.8 1.8 0 0 1 0-3.6z",
	"globe":    IconGlobe,
	"cube":     "M8 2l5.3 3v6l-5.3 3l-5.3-3v-6zM2.7 5l5.3 3l5.3-3M8 8v6",
	"heart":    "M8 13.5c-9-6-4-13 0-8.5c4-4.5 9 2.5 0 8.5z",
	"star":     "M8 2l1.8 3.9l4.2 0.5l-3.1 2.9l0.8 4.2l-3.7-2.1l-3.7 2.1l0.8-4.2l-3.1-2.9l4.2-0.5z",
	"user":     IconUser,
	"shield":   IconShield,
	"wrench":   "M11.5 2.7l-2 2l0.4 1.4l1.4 0.4l2-2a3.5 3.5 0 0 1-4.5 4.5l-4.2 4.2a1.27 1.27 0 0 1-1.8-1.8l4.2-4.2a3.5 3.5 0 0 1 4.5-4.5z",
	"beaker":   "M5.5 2.5h5M6.5 2.5v4l-3.5 6a0.7 0.7 0 0 0 0.6 1h8.8a0.7 0.7 0 0 0 0.6-1l-3.5-6v-4M4.5 10h7",
	"cpu":      "M4 4h8v8h-8zM6.7 6.7h2.6v2.6h-2.6zM6 2v2M10 2v2M6 12v2M10 12v2M2 6h2M2 10h2M12 6h2M12 10h2",
	"signal":   "M3 13.5v-2M6.3 13.5v-5M9.7 13.5v-8M13 13.5v-11",
	"bug":      "M5 6.5h6v4a3 3 0 0 1-6 0zM6 6.5v-1.5a2 2 0 0 1 4 0v1.5M2 9h3M11 9h3M3 5l2 1.5M13 5l-2 1.5M3 13.5l2.2-1.8M13 13.5l-2.2-1.8",
	"sparkles": IconAgent,
	"cloud":    "M4.5 12.5a3 3 0 0 1-0.2-6a3.8 3.8 0 0 1 7.4 0.5a2.75 2.75 0 0 1-0.2 5.5z",
}

// ClaveIcon returns the icon that a .clave file names, or the prompt for a name that it does not know.
func ClaveIcon(name string) Icon { return cmp.Or(claveIcons[name], IconPrompt) }

const iconSize = 16

// iconImage is an icon on a canvas. It is rasterised again only when it changes.
type iconImage struct {
	*canvas.Image
	svg string
}

func newIconImage() *iconImage {
	return &iconImage{Image: &canvas.Image{ScaleMode: canvas.ImageScaleFastest}}
}

func (i *iconImage) show(icon Icon, tone Tone, left, height float32) {
	i.showTinted(icon, tone.Color(), left, height)
}

// showPicture shows a logo in an icon's place.
func (i *iconImage) showPicture(picture fyne.Resource, left, height float32) {
	side := Px(iconSize)
	if place(i.Image, left, centred(side, height), side, side); i.Resource != picture {
		i.svg, i.Resource, i.FillMode, i.ScaleMode = "", picture, canvas.ImageFillContain, canvas.ImageScaleSmooth
		i.Refresh()
	}
}

func (i *iconImage) showTinted(icon Icon, c color.NRGBA, left, height float32) {
	if icon == IconNone {
		i.Hide()
		return
	}
	side := Px(iconSize)
	place(i.Image, left, centred(side, height), side, side)
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="%s" fill="none" stroke="#%02x%02x%02x" stroke-width="%.2f" stroke-linecap="round" stroke-linejoin="round"/></svg>`,
		icon, c.R, c.G, c.B, style.iconStroke)
	if svg != i.svg {
		// Fyne caches rasterised SVG by the resource's name.
		i.svg, i.Resource = svg, fyne.NewStaticResource(fmt.Sprint(icon, c, style.iconStroke, ".svg"), []byte(svg))
		i.Refresh()
	}
}
