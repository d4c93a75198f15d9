package settings

import "berth/ui/kit"

func (w *Window) mailPage() page { return form(kit.IconInfo, "Mail") }
