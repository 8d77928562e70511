#include "ref/tour/known.h"

#include <string.h>

static bool covers(const dc_known_defect *row, const char *operation)
{
    return !strcmp(row->operation, operation) || !strcmp(row->operation, DC_ANY_OPERATION);
}

const char *dc_known_defect_of(dc_known known, const char *operation, dc_symptom symptom)
{
    for (size_t i = 0; i < known.count; i++)
        if (known.rows[i].symptoms & DC_SYMPTOM_BIT(symptom) && covers(&known.rows[i], operation))
            return known.rows[i].defect;
    return NULL;
}

dc_symptoms dc_known_new(dc_known known, const char *operation, dc_symptoms symptoms)
{
    for (size_t i = 0; i < known.count; i++)
        if (covers(&known.rows[i], operation))
            symptoms &= ~known.rows[i].symptoms;
    return symptoms;
}

static dc_symptoms sure_to_show(dc_place place)
{
    dc_symptoms sure = 0;
    for (dc_symptom symptom = 0; symptom < DC_SYMPTOM_COUNT; symptom++)
        if (dc_symptom_table[symptom].needs <= place)
            sure |= DC_SYMPTOM_BIT(symptom);
    return sure;
}

dc_known_standing dc_known_look_for(const dc_known_defect *row, const dc_operation_result *results,
                                    size_t count)
{
    dc_symptoms found = 0, tried = 0;
    for (size_t i = 0; i < count; i++) {
        for (dc_place place = 0; place < DC_PLACE_COUNT; place++) {
            if (results[i].visited[place] && covers(row, results[i].operation)) {
                found |= results[i].symptoms[place];
                tried |= sure_to_show(place);
            }
        }
    }
    dc_symptoms missing = row->symptoms & ~found;
    return (dc_known_standing){
        .found = row->symptoms & found, .gone = missing & tried, .untried = missing & ~tried};
}
