#pragma once

// This process's use of MPI, from the first context to finalising.

#include <cstdlib>
#include <list>

#include <stagefuse/core/error.hpp>
#include <stagefuse/mpi/api.hpp>
#include <stagefuse/mpi/channel.hpp>
#include <stagefuse/mpi/host_share.hpp>

namespace stagefuse::detail {

/// What all contexts on one group of ranks share. It lasts until MPI is finalised, so that destroying a
/// context is no collective.
struct rank_group {
  explicit rank_group(MPI_Comm duplicate) : talk(duplicate), host(find_host_share(duplicate)) {}

  channel talk;
  host_share host;
};

class mpi_session {
 public:
  /// Never destroyed, since it is needed at exit.
  static mpi_session& instance() {
    static auto* const session = new mpi_session;
    return *session;
  }

  /// Collective over `communicator`.
  rank_group& group_of(MPI_Comm communicator) {
    require_usable();
    if (communicator == MPI_COMM_NULL) fail({"mpi::make_context: the communicator is MPI_COMM_NULL"});
    int is_between_groups = 0;
    MPI_Comm_test_inter(communicator, &is_between_groups);
    if (is_between_groups != 0)
      fail({"mpi::make_context: an intercommunicator cannot be used; merge it first"});
    for (rank_group& known : groups_) {
      int likeness = MPI_UNEQUAL;
      MPI_Comm_compare(communicator, known.talk.communicator(), &likeness);
      if (likeness == MPI_CONGRUENT) return known;
    }
    MPI_Comm duplicate = MPI_COMM_NULL;
    MPI_Comm_dup(communicator, &duplicate);
    return groups_.emplace_back(duplicate);
  }

 private:
  mpi_session() {
    int is_initialised = 0;
    MPI_Initialized(&is_initialised);
    if (is_initialised == 0) initialise();
    require_usable();
    // MPI deletes the attributes of MPI_COMM_SELF first when it is finalised, whoever does that.
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave_groups, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, this);
    MPI_Comm_free_keyval(&key);
  }

  static bool is_finalised() noexcept {
    int answer = 0;
    MPI_Finalized(&answer);
    return answer != 0;
  }

  static bool is_main_thread() noexcept {
    int answer = 0;
    MPI_Is_thread_main(&answer);
    return answer != 0;
  }

  static void initialise() {
    int granted = MPI_THREAD_SINGLE;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    if (granted < MPI_THREAD_FUNNELED) {
      MPI_Finalize();
      fail({"mpi::make_context: this MPI does not allow other threads in the process (MPI_THREAD_FUNNELED)"});
    }
    std::atexit([] { instance().finalise(); });
  }

  static void require_usable() {
    if (is_finalised()) fail({"mpi::make_context: MPI has already been finalised"});
    if (!is_main_thread()) fail({"mpi::make_context: call it on the thread that initialised MPI"});
  }

  /// A program that exits in the middle of a job cannot finalise. The launcher then ends the other ranks.
  void finalise() const noexcept {
    if (is_finalised() || !is_main_thread()) return;
    for (const rank_group& each : groups_) {
      if (each.talk.is_busy()) return;
    }
    MPI_Finalize();
  }

  /// Ranks that wait for this one in an action throw, rather than wait for ever.
  static int leave_groups(MPI_Comm, int, void* session, void*) noexcept {
    std::list<rank_group>& groups = static_cast<mpi_session*>(session)->groups_;
    for (rank_group& each : groups) each.talk.begin_leaving();
    for (rank_group& each : groups) each.talk.finish_leaving();
    return MPI_SUCCESS;
  }

  std::list<rank_group> groups_;
};

}  // namespace stagefuse::detail
