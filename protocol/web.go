package protocol

type (
	PageFrame struct{}
	PageInfo  struct{}
	ViewInfo  struct{}
)
