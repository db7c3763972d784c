import os
import sysconfig

# The commands of the Python that runs the tests come first.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
os.environ.pop("NO_COLOR", None)
