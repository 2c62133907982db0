// JSON lists an object's names before it reads any, since a getter or a replacer may change them.
#include "built_ins.h"

void enumerable_names(txMachine *the, txSlot *instance, txSlot *list) {
  mxBehaviorOwnKeys(the, instance, XS_EACH_NAME_FLAG, list);
  txSlot *property;
  mxTemporary(property);
  for (txSlot **link = &list->next, *name; (name = *link);) {
    charge(2);
    if (mxBehaviorGetOwnProperty(the, instance, name->value.at.id, name->value.at.index,
                                 property) &&
        !(property->flag & XS_DONT_ENUM_FLAG)) {
      link = &name->next;
    } else {
      *link = name->next;
    }
  }
  mxPop();
}
