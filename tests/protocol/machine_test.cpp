#include "protocol/machine.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

#include "tests/server/temporary_directory.hpp"

TEST_CASE("the tightest limit of any cgroup above a process holds") {
  const oriel::test::TemporaryDirectory root;
  const auto write = [&](const std::string& name, const char* text) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    std::ofstream(root.path() / name) << text << '\n';
  };
  const auto limits = [&] { return oriel::cgroup_limits(root.path()); };
  CHECK(limits().cores == UINT64_MAX);

  write("proc/self/cgroup", "1:name=systemd:/other\n0::/slurm/job_7/step_0");
  write("sys/fs/cgroup/other/memory.max", "1");
  write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max");
  write("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000");
  CHECK(limits().cores == UINT64_MAX);
  CHECK(limits().memory_bytes == UINT64_MAX);

  write("sys/fs/cgroup/slurm/job_7/memory.max", "8589934592");
  write("sys/fs/cgroup/slurm/job_7/cpu.max", "450000 100000");
  write("sys/fs/cgroup/memory.max", "68719476736");
  write("sys/fs/cgroup/cpu.max", "1600000 100000");
  CHECK(limits().cores == 4);
  CHECK(limits().memory_bytes == 8589934592);

  // A container sees its own group as the root.
  write("proc/self/cgroup", "0::/");
  CHECK(limits().cores == 16);
  CHECK(limits().memory_bytes == 68719476736);
  write("sys/fs/cgroup/cpu.max", "50000 100000");
  CHECK(limits().cores == 1);
}
