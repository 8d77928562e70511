/* Compares src/tool/abi.h with the installed Kokkos's own header. A difference does not compile. */
#ifndef DC_KOKKOS_ABI_H
#define DC_KOKKOS_ABI_H

#include <cstddef>
#include <impl/Kokkos_Profiling_C_Interface.h>
#include <type_traits>

#include "src/tool/abi.h"

// NOLINTBEGIN(bugprone-sizeof-expression,bugprone-macro-parentheses,misc-redundant-expression)
// Sizes of pointers are meant, and types cannot be put in parentheses.

/* Whether two parameters are passed alike, and what they point to has the same size. */
template <class A, class B> struct Alike {
    static constexpr bool value = std::is_class<A>::value && std::is_class<B>::value &&
                                  sizeof(A) == sizeof(B) && alignof(A) == alignof(B);
};
template <class A> struct Alike<A, A> : std::true_type {
};
template <class A, class B> struct Alike<A *, B *> : Alike<A, B> {
};
template <class A> struct Alike<A *, A *> : std::true_type {
};
template <> struct Alike<void *, Kokkos_Profiling_KokkosPDeviceInfo *> : std::true_type {
};

template <class Ours, class Theirs> struct SameCall : std::false_type {
};
template <> struct SameCall<void(), void (*)()> : std::true_type {
};
template <class A, class... As, class B, class... Bs>
struct SameCall<void(A, As...), void (*)(B, Bs...)> {
    static constexpr bool value =
        Alike<A, B>::value && SameCall<void(As...), void (*)(Bs...)>::value;
};

static_assert(!SameCall<void(uint32_t, dc_tool_interface *),
                        Kokkos_Tools_provideToolProgrammingInterfaceFunction>::value,
              "a pointer in place of a structure must be noticed");
static_assert(!SameCall<void(uint32_t), Kokkos_Profiling_endFunction>::value,
              "a narrow id must be noticed");

/* Kokkos's table has other names for some of the symbols that it looks up. */
struct Callbacks : Kokkos_Profiling_EventSet {
    decltype(init) init_library;
    decltype(finalize) finalize_library;
    decltype(push_region) push_profile_region;
    decltype(pop_region) pop_profile_region;
    decltype(sync_dual_view) dual_view_sync;
    decltype(modify_dual_view) dual_view_modify;
    decltype(request_output_values) request_values;
    decltype(begin_tuning_context) begin_context;
    decltype(end_tuning_context) end_context;
};

#define SAME_CALL(name, parameters, arguments)                                                     \
    static_assert(SameCall<decltype(kokkosp_##name), decltype(Callbacks::name)>::value, #name);
DC_CALLBACKS(SAME_CALL)

#define SAME_MEMBER(ours, member, theirs, their_member)                                            \
    static_assert(offsetof(ours, member) == offsetof(theirs, their_member) &&                      \
                      sizeof(ours{}.member) == sizeof(theirs{}.their_member),                      \
                  #member)
SAME_MEMBER(dc_space, name, Kokkos_Profiling_SpaceHandle, name);
SAME_MEMBER(dc_tool_settings, requires_global_fencing, Kokkos_Tools_ToolSettings,
            requires_global_fencing);
SAME_MEMBER(dc_tool_interface, fence, Kokkos_Tools_ToolProgrammingInterface, fence);
SAME_MEMBER(dc_tuning_value, type_id, Kokkos_Tools_VariableValue, type_id);
SAME_MEMBER(dc_tuning_value, value, Kokkos_Tools_VariableValue, value);
SAME_MEMBER(dc_tuning_value, type, Kokkos_Tools_VariableValue, metadata);
SAME_MEMBER(dc_tuning_type, type, Kokkos_Tools_VariableInfo, type);
SAME_MEMBER(dc_tuning_type, category, Kokkos_Tools_VariableInfo, category);
SAME_MEMBER(dc_tuning_type, quantity, Kokkos_Tools_VariableInfo, valueQuantity);
SAME_MEMBER(dc_tuning_type, candidates.set.values, Kokkos_Tools_VariableInfo,
            candidates.set.values);
SAME_MEMBER(dc_tuning_type, candidates.range.step, Kokkos_Tools_VariableInfo,
            candidates.range.step);
SAME_MEMBER(dc_tuning_type, candidates.range.open_upper, Kokkos_Tools_VariableInfo,
            candidates.range.openUpper);
SAME_MEMBER(dc_tuning_type, for_the_tool, Kokkos_Tools_VariableInfo, toolProvidedInfo);

// NOLINTEND(bugprone-sizeof-expression,bugprone-macro-parentheses,misc-redundant-expression)
#endif
