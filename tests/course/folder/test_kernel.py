"""The student's kernel explains the slips that it knows, and only those."""

import os

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat.v4 import new_code_cell, new_notebook

SLIPS = {
    "answer = c  # a letter, between the quotes\nex.check(answer)": 'Write `"c"`, with the quotes',
    "answer = ｂ": 'Write `"b"`, with the quotes',
    'answer = "c"\nex.check(answer)': "`ex` has no value yet",
    "def f():\n    return np.pi\nf()": "`np` has no value yet",
    "answer = “c”": "Switch your keyboard",
    "answer = c * 2": "NameError",
    "misspelt": "NameError",
    "below": "NameError",
    "answer = d": "字母要加引号",  # from here on, the folder is in Chinese
    "ex.hint()": "`ex` 还没有值",
    "print（1）": "全角标点",
}


def test_slips(folder):
    sources = {"imports": "import numpy as np", "task": "ex = 1", "here": "1", "last": "below = 1"}
    cells = [new_code_cell(source, id=id) for id, source in sources.items()]
    nbformat.write(new_notebook(cells=cells), folder / "a.ipynb")
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(
        extra_arguments=["--ext", "dtutils.course.folder.kernel"],
        env=os.environ | {"JPY_SESSION_NAME": str(folder / "a.ipynb")},
    )
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        for cell, expected in SLIPS.items():
            if expected == "字母要加引号":
                (folder / ".dtutils" / "language.txt").write_bytes(b"zh")
            request = client.session.msg("execute_request", metadata={"cellId": "here"})
            request["content"] = {"code": cell, "silent": False, "stop_on_error": False}
            client.shell_channel.send(request)
            shown = []
            while (message := client.get_iopub_msg(timeout=60)) and not (
                message["parent_header"].get("msg_id") == request["header"]["msg_id"]
                and message["content"].get("execution_state") == "idle"
            ):
                content = message["content"]
                shown.append(content.get("ename") or content.get("data", {}).get("text/plain", ""))
            assert expected in "".join(shown), cell
            assert ("NameError" in shown) == (expected == "NameError"), cell
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
