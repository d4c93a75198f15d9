package kit

import "testing"

func TestADrawingThatUsesItselfIsRefused(t *testing.T) {
	for drawing, drawable := range map[string]bool{
		`<?xml version="1.0" encoding="iso-8859-1"?><svg><defs><g id="a"/></defs><use href="#a"/></svg>`: true,
		`<svg><defs><g id="a"><use href="#a"/></g></defs><use href="#a"/></svg>`:                         false,
		`<svg><defs>`: false,
	} {
		if DrawableSVG([]byte(drawing)) != drawable {
			t.Errorf("%s: want %v", drawing, drawable)
		}
	}
}
