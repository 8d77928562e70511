#include "player.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "backend.hpp"
#include "ref/tour/marks.h"

using Kokkos::Profiling::popRegion;
using Kokkos::Profiling::pushRegion;

struct tour_instance {
    std::unique_ptr<backend::Stream> stream; // none if Kokkos made it
    Operands operands;
};

namespace
{
struct Listed {
    std::string file;
    Operation operation;
};

// In functions, since other files fill them before main().
std::vector<Listed> &operations()
{
    static std::vector<Listed> all;
    return all;
}

std::vector<void (*)()> &first_launches()
{
    static std::vector<void (*)()> all;
    return all;
}

int device_of_call;
bool is_in_call;
tour_tool attached;

void mark(const std::string &label)
{
    pushRegion(label);
    popRegion();
}
} // namespace

bool enlist_operation(const char *file, Operation operation)
{
    auto later = std::find_if(operations().begin(), operations().end(),
                              [&](const Listed &listed) { return listed.file > file; });
    operations().insert(later, {file, operation});
    return true;
}

bool enlist_first_launch(void (*launch)())
{
    first_launches().push_back(launch);
    return true;
}

void begin_call()
{
    backend::set_current_device(device_of_call);
    pushRegion(DC_TOUR_MARK_CALL);
    is_in_call = true;
}

void end_call()
{
    is_in_call = false;
    popRegion();
    Kokkos::fence("tour: before the operation's Views go");
}

tour_build tour_describe(void)
{
    return {Space::name(), KOKKOS_VERSION, backend::drives_many_devices, TOUR_KOKKOS_HEADERS};
}

size_t tour_operation_count(void)
{
    return operations().size();
}

tour_operation tour_operation_at(size_t index)
{
    const Operation &operation = operations()[index].operation;
    return {operation.name, operation.preparation, operation.call};
}

int tour_device_count(void)
{
    return backend::device_count();
}

int tour_initialize(char **arguments)
{
    int count = 0;
    while (arguments[count])
        count++;
    Kokkos::initialize(count, arguments);
    return backend::current_device();
}

void tour_attach(const tour_tool *tool)
{
    namespace Tools = Kokkos::Tools::Experimental;
    using Kokkos::Tools::SpaceHandle;
    attached = *tool;
    Tools::set_request_tool_settings_callback(
        [](uint32_t, Tools::ToolSettings *settings) { settings->requires_global_fencing = false; });
    Tools::set_begin_parallel_for_callback(tool->begin[0]);
    Tools::set_begin_parallel_reduce_callback(tool->begin[1]);
    Tools::set_begin_parallel_scan_callback(tool->begin[2]);
    Tools::set_begin_fence_callback(tool->begin[3]);
    Tools::set_end_parallel_for_callback(tool->end[0]);
    Tools::set_end_parallel_reduce_callback(tool->end[1]);
    Tools::set_end_parallel_scan_callback(tool->end[2]);
    Tools::set_end_fence_callback(tool->end[3]);
    Tools::set_push_region_callback(tool->push_region);
    Tools::set_pop_region_callback(tool->pop_region);
    Tools::set_begin_deep_copy_callback([](SpaceHandle, const char *, const void *, SpaceHandle,
                                           const char *, const void *,
                                           uint64_t) { attached.begin_deep_copy(); });
    Tools::set_end_deep_copy_callback(tool->end_deep_copy);
}

tour_instance *tour_default_instance(void)
{
    for (auto launch : first_launches())
        launch();
    pushRegion(DC_TOUR_MARK_DEFAULT);
    backend::wait_for(Space());
    popRegion();
    return new tour_instance{nullptr, Operands(Space())};
}

tour_instance *tour_instance_on(int ordinal)
{
    auto stream = std::make_unique<backend::Stream>(ordinal);
    Space exec = stream->instance();
    return new tour_instance{std::move(stream), Operands(exec)};
}

tour_instance *tour_instance_partition(const tour_instance *whole)
{
    auto parts = KE::partition_space(whole->operands.exec, 1, 1);
    return new tour_instance{nullptr, Operands(parts[0])};
}

void tour_instance_free(tour_instance *instance)
{
    delete instance;
    backend::forget_freed_instances();
}

void tour_play(size_t index, const tour_instance *instance, int current)
{
    const Operation &operation = operations()[index].operation;
    device_of_call = current;
    pushRegion(std::string(DC_TOUR_MARK_OPERATION) + operation.name);
    backend::wait_for(instance->operands.exec);
    try {
        operation.run(instance->operands);
    } catch (const std::exception &thrown) {
        backend::forget_error();
        if (is_in_call)
            end_call();
        mark(std::string(DC_TOUR_MARK_EXCEPTION) + thrown.what());
    }
    backend::forget_freed_instances();
    popRegion();
}

void tour_finalize(void)
{
    mark(DC_TOUR_MARK_END);
    Kokkos::finalize();
}
