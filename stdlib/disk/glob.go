package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// Glob returns the names that match pattern, such as "data/*.csv", in order.
// A folder that is refused is an error, so that it cannot pass for an empty one.
func (g *Gateway) Glob(pattern string) ([]string, error) {
	if _, err := filepath.Match(pattern, ""); err != nil {
		return nil, err
	}
	if !hasWildcard(pattern) {
		if _, err := g.Lstat(pattern); err != nil {
			return nil, onlyRefusal(err)
		}
		return []string{pattern}, nil
	}
	matches, err := g.glob(pattern)
	if err == nil && g.config.Touched != nil {
		g.tell(g.matched(pattern, matches))
	}
	return matches, err
}

func (g *Gateway) glob(pattern string) (matches []string, err error) {
	folder, name := filepath.Split(pattern)
	folders := []string{filepath.Clean(folder)}
	if hasWildcard(folders[0]) {
		if folders, err = g.glob(folders[0]); err != nil {
			return nil, err
		}
	}
	for _, folder := range folders {
		entries, err := g.peek(folder, access{folder: true})
		if err := onlyRefusal(err); err != nil {
			return nil, pathError("open", folder, err)
		}
		for _, entry := range entries {
			matched, err := filepath.Match(name, entry.Name())
			if err != nil {
				return nil, err
			}
			if matched {
				matches = append(matches, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return matches, nil
}

func hasWildcard(pattern string) bool {
	return strings.ContainsAny(pattern, "*?[") || filepath.Separator != '\\' && strings.Contains(pattern, `\`)
}

func onlyRefusal(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}
