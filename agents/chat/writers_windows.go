package chat

// stopWriters is nil, as Windows does not say which process has a file as its output.
func stopWriters(string) func() error { return nil }
