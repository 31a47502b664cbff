"""Tests cogpad's kernel with Jupyter's own clients. It needs an unpacked archive on the PATH: see .ci/release."""

import base64
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

import jupyter_kernel_test
import nbclient
import nbformat
from jupyter_client.manager import KernelManager, start_new_kernel
from jupyter_client.session import Session

NOTEBOOKS = pathlib.Path(shutil.which("cogpad")).parent / "notebooks"
PATIENCE = 300  # seconds


def setUpModule():
    home = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(home.cleanup)
    os.environ.update(JUPYTER_DATA_DIR=home.name, XDG_STATE_HOME=home.name)
    subprocess.run(["cogpad", "kernel", "install"], check=True, stdout=subprocess.DEVNULL)


class Protocol(jupyter_kernel_test.KernelTests):
    kernel_name = "cogpad"
    language_name = "go"
    file_extension = ".cog"
    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = 'Check(false, "it fails")'
    code_inspect_sample = "compare.Run"
    completion_samples = [{"text": "π := 3\ncompare.Pai", "matches": {"Pair", "Pairs"}}]
    complete_code_samples = ["1 + 1", "func f() {\n}"]
    incomplete_code_samples = ["func f() {", "x := 1 +"]
    code_execute_result = [{"code": "x := 6\nx * 7", "result": "42"}]
    code_display_data = [{"code": "Show(compare.Pairs(1, 3))", "mime": "text/html"}]
    # The kernel has no pager, history or clearing of outputs.
    test_pager = test_history = test_clear_output = None


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def execute(self, *sources):
        """Runs cells, saves them as study.ipynb, and returns each one's outputs."""
        book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
        nbclient.NotebookClient(
            book, kernel_name="cogpad", allow_errors=True, timeout=PATIENCE, iopub_timeout=PATIENCE,
            resources={"metadata": {"path": str(self.folder)}},
        ).execute()
        nbformat.validate(book)
        nbformat.write(book, str(self.folder / "study.ipynb"))
        return [cell.outputs for cell in book.cells]

    def cogpad(self, status, *args):
        done = subprocess.run(["cogpad", *args], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


def printed(outputs, name="stdout"):
    return "".join(output.text for output in outputs if output.get("name") == name)


class Notebooks(Case):
    def test_values_have_rich_and_plain_forms(self):
        table, picture = self.execute(
            'rows := []struct{ Word string; N int }{{"<script>", 1}, {"$x$", 2}}\nrows', 'chart.Bar(rows, "Word", "N")')
        self.assertIn("<script>", table[0].data["text/plain"])
        self.assertIn("&lt;script&gt;", table[0].data["text/html"])
        self.assertTrue(base64.b64decode(picture[0].data["image/png"]).startswith(b"\x89PNG"))
        self.assertIn("$x$", picture[0].data["text/plain"])

    def test_errors_have_positions_and_end_the_cell(self):
        failed, after = self.execute("x := 1\nx = nothing\nx = 3", "x")
        self.assertTrue(failed[0].traceback[0].startswith("In[1]:2:5: undefined: nothing"))
        self.assertEqual(after[0].data["text/plain"], "1")

    def test_no_output_is_dropped(self):
        lines, values = self.execute('for i := range 60000 { fmt.Println("é", i) }', "for i := range 5000 { Show(i) }")
        self.assertEqual(printed(lines), "".join(f"é {i}\n" for i in range(60000)))
        self.assertEqual("\n".join(value.data["text/plain"] for value in values).split(), [str(i) for i in range(5000)])

    def test_variables_outlive_the_worker(self):
        _, died, after = self.execute("kept := 41", "make([]byte, 1<<40)", "kept + 1")
        self.assertIn("out of memory", died[0].evalue)
        self.assertIn("Restored 1 entry", printed(died, "stderr"))
        self.assertEqual(after[0].data["text/plain"], "42")

    def test_a_notebook_checks_its_results_and_data(self):
        (self.folder / "raw.csv").write_text("rt\n500\n")
        self.execute(
            't := Must(read.Table("raw.csv"))\n:time t.Len()', ":doc read.Table", 'Save("out.csv", rand.Float64())',
            'fmt.Print("a")\nfmt.Print("b")\nCheck(false, "on purpose")\n1', ":save study.cog")
        self.cogpad(0, "replay", "study.ipynb")
        self.cogpad(0, "replay", "study.cog")
        self.assertIn("on purpose", self.cogpad(1, "run", "study.ipynb"))
        self.assertIn("made out.csv", self.cogpad(1, "replay", "--seed", "2", "study.ipynb"))
        (self.folder / "raw.csv").write_text("rt\n600\n")
        self.assertIn("read raw.csv", self.cogpad(1, "replay", "study.ipynb"))

    def test_odd_text_and_goroutines_replay(self):
        self.execute(
            r'fmt.Print("a\xffb\x00\x1b[31m\u2028😀 \t\r\nnext\n")', r'for i := range 3 { fmt.Print("\r", i, "%") }',
            r'fmt.Print("ab\bc\n")', '"\\xff"', "// only a comment", "",
            'var wg sync.WaitGroup\nwg.Go(func() { fmt.Println("from afar") })\nwg.Wait()', ":vars\n-1")
        self.cogpad(0, "replay", "study.ipynb")

    def test_the_shipped_notebooks_replay(self):
        paths = sorted(NOTEBOOKS.glob("*.ipynb"))
        self.assertIn("tutorial.ipynb", [path.name for path in paths])
        for path in paths:
            book = nbformat.read(str(path), as_version=4)
            cells = self.execute(*(cell.source for cell in book.cells if cell.cell_type == "code"))
            outputs = [output for cell in cells for output in cell]
            if path.name == "tutorial.ipynb":
                self.assertTrue(any("image/png" in output.get("data", {}) for output in outputs))
            self.assertEqual([output for output in outputs if output.output_type == "error"], [])
            self.cogpad(0, "replay", "study.ipynb")


class Conversations(Case):
    def setUp(self):
        super().setUp()
        self.manager, self.client = start_new_kernel(kernel_name="cogpad", cwd=str(self.folder))
        self.addCleanup(self.manager.shutdown_kernel)
        self.addCleanup(self.client.stop_channels)

    def wait_for(self, kind):
        while (message := self.client.get_iopub_msg(timeout=PATIENCE))["msg_type"] != kind:
            pass
        return message["content"]

    def reply(self):
        while (message := self.client.get_shell_msg(timeout=PATIENCE))["msg_type"] != "execute_reply":
            pass
        return message["content"]

    def test_interrupting_keeps_variables_and_drops_queued_cells(self):
        self.client.execute('n := 0\n{ n = 7; fmt.Println("begun"); for {} }')
        self.client.execute("n = 0")
        self.wait_for("stream")
        self.manager.interrupt_kernel()
        self.assertEqual([self.reply()["status"], self.reply()["status"]], ["error", "aborted"])
        self.client.execute("n")
        self.assertEqual(self.wait_for("execute_result")["data"]["text/plain"], "7")

    def test_progress_is_updated_in_place(self):
        self.client.execute(
            "pairs := compare.Pairs(1, 9)\n"
            "compare.Run(ctx, Must(compare.Train(compare.Paper(), pairs)), compare.Design{Pairs: pairs, Trials: 1e7})")
        first, later = self.wait_for("display_data"), self.wait_for("update_display_data")
        self.manager.interrupt_kernel()
        self.assertEqual(first["transient"], later["transient"])
        self.assertRegex(later["data"]["text/plain"], r"\d+/\d+")

    def test_a_bad_signature_is_ignored(self):
        Session(key=b"wrong").send(self.client.shell_channel.socket, "execute_request", {"code": 'Save("forged.csv", 1)'})
        self.client.execute("1")
        self.assertEqual(self.reply()["execution_count"], 1)
        self.assertFalse((self.folder / "forged.csv").exists())


class Lives(Case):
    def start(self, **options):
        self.manager = KernelManager(kernel_name="cogpad", **options)
        self.manager.start_kernel(cwd=str(self.folder))
        self.addCleanup(self.manager.shutdown_kernel, now=True)

    def converse(self, *sources):
        """Runs cells from a new client, which then leaves, and returns all that they printed."""
        client, texts = self.manager.client(session=Session(key=self.manager.session.key)), []
        client.start_channels()
        client.wait_for_ready(timeout=PATIENCE)
        for source in sources:
            client.execute_interactive(
                source, timeout=PATIENCE, output_hook=lambda message: texts.append(message["content"].get("text", "")))
        client.stop_channels()
        return "".join(texts)

    def test_clients_come_and_go(self):
        self.start()
        self.converse("n := 0")
        self.assertEqual([self.converse("n++; fmt.Print(n)") for _ in range(3)], ["1", "2", "3"])

    def test_a_restart_ends_the_session_and_can_be_undone(self):
        self.start()
        self.converse('f := Must(os.Create("log.txt"))\nw := bufio.NewWriter(f)\ndefer w.Flush()\nfmt.Fprint(w, "one")')
        self.manager.restart_kernel()
        self.assertEqual((self.folder / "log.txt").read_text(), "one")
        self.converse(":restore", 'fmt.Fprint(w, " two")', "w.Flush()")
        self.assertEqual((self.folder / "log.txt").read_text(), "one two")

    def test_a_killed_kernel_starts_again_over_ipc(self):
        self.start(transport="ipc", ip=str(self.folder / "socket"))
        self.converse("n := 42")
        self.manager.restart_kernel(now=True)
        self.assertIn("42", self.converse(":restore", "fmt.Print(n)"))


if __name__ == "__main__":
    unittest.main()
