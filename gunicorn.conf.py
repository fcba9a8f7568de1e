"""gunicorn reads this by itself. An event stream holds a thread, and would block a worker that has only one."""

bind = "127.0.0.1:8000"
threads = 32
