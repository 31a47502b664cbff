package notebook

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// Install registers a kernel named cogpad with Jupyter, and returns its folder. Jupyter starts it by adding the path
// of a connection file to command.
func Install(command []string) (folder string, err error) {
	home, _ := os.UserHomeDir()
	data := dataFolder(runtime.GOOS, home, os.Getenv)
	if data == "" {
		return "", errors.New("cannot tell where Jupyter keeps its data; " +
			"set JUPYTER_DATA_DIR to what `jupyter --data-dir` prints")
	}
	folder = filepath.Join(data, "kernels", "cogpad")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	spec, err := json.MarshalIndent(object{
		"argv": append(command, "{connection_file}"), "display_name": "cogpad", "language": "go",
		"interrupt_mode": "message", // Windows has no signal for it
	}, "", "  ")
	if err != nil {
		return "", err
	}
	return folder, os.WriteFile(filepath.Join(folder, "kernel.json"), append(spec, '\n'), 0o666)
}

// dataFolder is the folder that `jupyter --data-dir` prints, or "".
func dataFolder(system, home string, getenv func(string) string) string {
	under := func(folder string, names ...string) string {
		if folder == "" {
			return ""
		}
		return filepath.Join(append([]string{folder}, names...)...)
	}
	usual := cmp.Or(under(getenv("XDG_DATA_HOME"), "jupyter"), under(home, ".local", "share", "jupyter"))
	switch system {
	case "darwin":
		usual = under(home, "Library", "Jupyter")
	case "windows":
		usual = cmp.Or(under(getenv("APPDATA"), "jupyter"), under(home, ".jupyter", "data"))
	}
	return cmp.Or(getenv("JUPYTER_DATA_DIR"), usual)
}
