// Package kit is Berth's look: its theme, icons and the few widgets that every surface is made of.
package kit

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"berth/term"
)

// Tone is a colour by its job. Tones follow the terminal's colour scheme, so any scheme gets a
// window that matches it.
type Tone int

// The tones.
const (
	Text Tone = iota
	Muted
	Accent
	Danger
	Warning
	OnAccent
	Background
	Sidebar
	Raised
	Hairline
	// Outline sets off what floats over the window.
	Outline
	Hover
	Selected
	Scrim
	Clear
	toneCount
)

// style is the look in force. Like Fyne's theme it belongs to the UI thread and the whole process.
var style = newStyle(0x14181d, 0xd5dae1, 100)

type berthTheme struct {
	tones [toneCount]color.NRGBA
	dark  bool
	zoom  float32
	// iconStroke is in device pixels, since Fyne does not scale the strokes of an SVG.
	iconStroke float32
}

func newStyle(background, foreground term.RGB, zoomPercent int) *berthTheme {
	bg, fg := RGBA(background), RGBA(foreground)
	t := &berthTheme{dark: int(bg.R)+int(bg.G)+int(bg.B) < 3*128, zoom: float32(zoomPercent) / 100}
	t.tones = [toneCount]color.NRGBA{
		Text: fg, Muted: mix(fg, bg, 0.3), Background: bg,
		Accent: RGBA(0x0b7d71), OnAccent: RGBA(0xffffff), Danger: RGBA(0xc4333f), Warning: RGBA(0x9a6400),
		Sidebar: mix(bg, fg, 0.035), Raised: mix(bg, RGBA(0xffffff), 0.8), Hairline: mix(bg, fg, 0.14),
		Hover: withAlpha(fg, 0x0d), Selected: withAlpha(fg, 0x19), Scrim: {A: 0x2c}, Outline: mix(bg, fg, 0.24),
	}
	if t.dark {
		t.tones[Accent], t.tones[OnAccent] = RGBA(0x2bb3a3), RGBA(0x06211e)
		t.tones[Danger], t.tones[Warning] = RGBA(0xf0787e), RGBA(0xe5b25d)
		t.tones[Sidebar], t.tones[Raised] = mix(bg, RGBA(0), 0.22), mix(bg, fg, 0.05)
		t.tones[Muted], t.tones[Hairline], t.tones[Scrim] = mix(fg, bg, 0.38), mix(bg, fg, 0.12), color.NRGBA{A: 0x70}
	}
	t.iconStroke = 1.2 * t.zoom
	return t
}

// UseStyle gives every window the look that suits a terminal palette, at a zoom in percent,
// on a screen with scale pixels to the unit.
func UseStyle(palette term.Palette, zoomPercent int, scale float32) {
	next := newStyle(palette.Background, palette.Foreground, zoomPercent)
	next.iconStroke *= scale
	settings := fyne.CurrentApp().Settings()
	if current, ours := settings.Theme().(*berthTheme); !ours || *current != *next {
		style = next
		settings.SetTheme(next)
	}
}

// Color returns the tone's colour in the current look.
func (t Tone) Color() color.NRGBA { return style.tones[t] }

// soften brings somebody else's colour into the current look, where even black and yellow show.
// The zero colour stays zero.
func soften(c color.NRGBA) color.NRGBA {
	if c.A == 0 {
		return c
	}
	const legible = 3 // WCAG's least for graphics.
	c = mix(c, Muted.Color(), 0.35)
	for step := 0; step < 10 && contrast(c, Sidebar.Color()) < legible; step++ {
		c = mix(c, Text.Color(), 0.1)
	}
	return c
}

// contrast is WCAG's ratio, with a plain gamma for sRGB's curve.
func contrast(a, b color.NRGBA) float64 {
	light := func(c color.NRGBA) float64 {
		linear := func(channel uint8) float64 { return math.Pow(float64(channel)/0xff, 2.2) }
		return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) + 0.05
	}
	return max(light(a)/light(b), light(b)/light(a))
}

// Px scales a length by the UI zoom, to whole units so that edges stay sharp.
func Px(length float32) float32 { return float32(int(length*style.zoom + 0.5)) }

// RGBA converts a terminal colour.
func RGBA(rgb term.RGB) color.NRGBA {
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

func mix(from, to color.NRGBA, part float32) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(float32(a) + (float32(b)-float32(a))*part + 0.5) }
	return color.NRGBA{R: channel(from.R, to.R), G: channel(from.G, to.G), B: channel(from.B, to.B), A: 0xff}
}

func withAlpha(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// Fyne's own widgets, of which Berth uses the text entry and the scroller, take these tones.
var fyneTones = map[fyne.ThemeColorName]Tone{
	theme.ColorNameBackground:          Background,
	theme.ColorNameForeground:          Text,
	theme.ColorNamePlaceHolder:         Muted,
	theme.ColorNameDisabled:            Muted,
	theme.ColorNamePrimary:             Accent,
	theme.ColorNameForegroundOnPrimary: OnAccent,
	theme.ColorNameError:               Danger,
	theme.ColorNameHover:               Hover,
	theme.ColorNameFocus:               Selected,
	theme.ColorNameInputBackground:     Clear,
	theme.ColorNameInputBorder:         Clear,
	theme.ColorNameMenuBackground:      Raised,
	theme.ColorNameOverlayBackground:   Raised,
	theme.ColorNameSeparator:           Hairline,
	theme.ColorNameScrollBar:           Outline,
	theme.ColorNameScrollBarBackground: Clear,
	theme.ColorNameShadow:              Clear,
}

func (t *berthTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	if tone, ours := fyneTones[name]; ours {
		return t.tones[tone]
	}
	if name == theme.ColorNameSelection {
		return withAlpha(t.tones[Accent], 0x50)
	}
	if t.dark {
		return theme.DefaultTheme().Color(name, theme.VariantDark)
	}
	return theme.DefaultTheme().Color(name, theme.VariantLight)
}

func (t *berthTheme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return bodySize * t.zoom
	case theme.SizeNameInnerPadding:
		return 6 * t.zoom
	case theme.SizeNameInputRadius:
		return cornerRadius * t.zoom
	case theme.SizeNameInputBorder:
		return 1
	}
	return theme.DefaultTheme().Size(name) * t.zoom
}

func (t *berthTheme) Font(s fyne.TextStyle) fyne.Resource { return theme.DefaultTheme().Font(s) }

func (t *berthTheme) Icon(n fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(n) }
