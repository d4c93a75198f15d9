package config

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"berth/config/tomltext"
)

// Strategy is where a new task in a repository is worked on.
type Strategy string

// The strategies.
const (
	StrategyWorktree Strategy = "worktree"
	StrategyTrunk    Strategy = "trunk"
)

// Repository is the settings that apply in one repository.
type Repository struct {
	Strategy     Strategy
	CopyFiles    []string
	SetupCommand string
}

// repositoryTable is a [repositories."PATH"] table. What the file leaves out is nil.
type repositoryTable struct {
	// path is canonical, since the host looks tables up for every workspace in every snapshot.
	path         string
	strategy     Strategy
	copyFiles    *[]string
	setupCommand *string
}

const strategyKey = "strategy"

var repositoryTables = family[repositoryTable]{
	table:     "repositories",
	list:      func(s *Settings) *[]repositoryTable { return &s.repositories },
	named:     func(path string) repositoryTable { return repositoryTable{path: canonicalFolder(path)} },
	canonical: canonicalFolder,
	members: []member[repositoryTable]{
		declareMember(strategyKey, oneOf(StrategyWorktree, StrategyTrunk), "Whether a new task gets its own worktree, which is the default, or shares the checkout.",
			func(r *repositoryTable, strategy Strategy) { r.strategy = strategy }),
		declareMember(CopyFilesSetting.key, CopyFilesSetting.format, CopyFilesSetting.description,
			func(r *repositoryTable, patterns []string) { r.copyFiles = &patterns }),
		declareMember(SetupCommandSetting.key, SetupCommandSetting.format, SetupCommandSetting.description,
			func(r *repositoryTable, command string) { r.setupCommand = &command }),
	},
}

func canonicalFolder(path string) string {
	path = resolveExisting(filepath.Clean(ExpandHome(path)))
	if runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// resolveExisting follows the links in as much of a path as exists, for a repository yet to be cloned.
func resolveExisting(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveExisting(parent), filepath.Base(path))
	}
	return path
}

func (s Settings) repositoryTable(root string) repositoryTable {
	if len(s.repositories) > 0 {
		root = canonicalFolder(root)
	}
	if i := slices.IndexFunc(s.repositories, func(table repositoryTable) bool { return table.path == root }); i >= 0 {
		return s.repositories[i]
	}
	return repositoryTable{}
}

// Repository returns [workspaces] with the overrides of the repository at root.
func (s Settings) Repository(root string) Repository {
	table := s.repositoryTable(root)
	return Repository{
		Strategy:     cmp.Or(table.strategy, StrategyWorktree),
		CopyFiles:    *cmp.Or(table.copyFiles, &s.Workspaces.CopyFiles),
		SetupCommand: *cmp.Or(table.setupCommand, &s.Workspaces.SetupCommand),
	}
}

// SaveStrategy writes the strategy of the repository at root.
func (f *File) SaveStrategy(root string, strategy Strategy) error {
	return f.patch(func(document *tomltext.Document) ([]byte, error) {
		spelling := root
		for _, entry := range document.Entries {
			if len(entry.Path) > 1 && sameName(entry.Path[0], repositoryTables.table) && canonicalFolder(entry.Path[1]) == canonicalFolder(root) {
				spelling = entry.Path[1]
			}
		}
		return document.SetIn([]string{repositoryTables.table, spelling}, strategyKey, tomltext.StringValue(string(strategy)))
	})
}

var personalID = func() format[string] {
	f := name("a name")
	f.refine = func(_ *Settings, id string) (string, error) { return cmp.Or(id, userName()), nil }
	return f
}()

// userName leaves out the domain that Windows puts first.
var userName = sync.OnceValue(func() string {
	current, err := user.Current()
	if err != nil {
		return os.Getenv("USER")
	}
	return current.Username[strings.LastIndexByte(current.Username, '\\')+1:]
})
