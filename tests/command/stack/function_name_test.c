#include <criterion/criterion.h>
#include <stdlib.h>

#include "ref/status.h"
#include "src/command/stack/function_name.h"

static void expect_names(char *(*name_of)(const char *), const char *const rows[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *name = name_of(rows[i][0]);
        cr_expect_str_eq(name, rows[i][1], "%s gives %s", rows[i][0], name);
        free(name);
    }
}

Test(function_name, a_long_name_keeps_only_its_scopes)
{
    static const char *const rows[][2] = {
        {"main", "main"},
        {"a::b<c<int>, 3>::f(d<e> const&) const &", "a::b::f"},
        {"std::enable_if<(1)>(2), void>::type a::f<void (*)(int)>(int)", "a::f"},
        {"char const* (anonymous namespace)::f<int>()", "f"},
        {"decltype ({parm#1}->g()) f<int>(int)", "f"},
        {"a::name[abi:cxx11]() [clone .cold]", "a::name"},
        {"a::~a()", "a::~a"},
        {"a::operator()(int) const", "a::operator()"},
        {"a::operator[](int)", "a::operator[]"},
        {"bool operator< <int>(a<int>, a<int>)", "operator<"},
        {"a::operator*(int)", "a::operator*"},
        {"a::operator bool() const", "a::operator bool"},
        {"void f<&a::operator> >()", "f"},
        {"my_operator<int>::operators(int)", "my_operator::operators"},
        {"a::f(int) const::{lambda(int)#2}::operator()(int) const", "a::f::{lambda}"},
        {"auto f()::{lambda(auto:1)#1}::operator()<int>(int) const", "f::{lambda}"},
        {"main::$_0::operator()() const", "main::{lambda}"},
        {"f::<lambda(int)>::operator()", "f::{lambda}"},
        {"$_", "{lambda}"},
        {"f<unclosed(", "f"},
        {"(", "("},
    };
    expect_names(dc_function_name_shorten, rows, DC_COUNT(rows));
}

Test(function_name, a_symbol_is_demangled_only_if_it_is_mangled)
{
    static const char *const rows[][2] = {
        {"_ZN6solver4stepIdEEvT_.isra.0", "solver::step"},
        {"_ZZ4mainENKUliE_clEi", "main::{lambda}"},
        {"f", "f"},
        {"step.cold", "step"},
        {"_Znonsense", "_Znonsense"},
    };
    expect_names(dc_function_name_of_symbol, rows, DC_COUNT(rows));
}
