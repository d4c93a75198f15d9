package host

func addRemoteCommands(commandTable) {}
