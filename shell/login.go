package shell

// Login picks the account's login shell, started as login(1) starts it. Where that cannot run, and on
// Windows, which has no such thing, it picks as Choose does with no setting.
func Login(sys System) (choice Choice) {
	if sys.isWindows() {
		return Choose(sys, "", nil)
	}
	if !choice.try(sys, candidate{sys.AccountShell(), "it is your account's login shell", "your account's login shell"}, nil) {
		choice.Shell = Choose(sys, "", nil).Shell
	}
	choice.Args = []string{"-" + choice.Name}
	return choice
}
