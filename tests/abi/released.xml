<abi-corpus version='2.1' soname='libtreering.so.0'>
  <elf-variable-symbols>
    <elf-symbol name='to_tr_builder_add_metric' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_add_node' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_add_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_finish' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_set_metadata' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_set_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_codes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_unit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_numbers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_row_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_texts' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_combine' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_metric_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_metric_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_metric_unit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_node_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_node_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_node_parent' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_run_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_run_metadata' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_run_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_values' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_add_study' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_add_word' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_note' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_output' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_result' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_take_study' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='abi.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='type-id-1'/>
    <type-decl name='char' size-in-bits='8' id='type-id-2'/>
    <array-type-def dimensions='1' type-id='type-id-2' size-in-bits='8192' id='type-id-3'>
      <subrange length='1024' type-id='type-id-4' id='type-id-5'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='type-id-6'/>
    <enum-decl name='tr_operator' naming-typedef-id='type-id-7' id='type-id-8'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_ADD' value='0'/>
      <enumerator name='TR_SUBTRACT' value='1'/>
      <enumerator name='TR_MULTIPLY' value='2'/>
      <enumerator name='TR_DIVIDE' value='3'/>
    </enum-decl>
    <enum-decl name='tr_reduce' naming-typedef-id='type-id-10' id='type-id-11'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_REDUCE_MEAN' value='0'/>
      <enumerator name='TR_REDUCE_SUM' value='1'/>
      <enumerator name='TR_REDUCE_MIN' value='2'/>
      <enumerator name='TR_REDUCE_MAX' value='3'/>
    </enum-decl>
    <enum-decl name='tr_result_type' naming-typedef-id='type-id-12' id='type-id-13'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_RESULT_NUMBER' value='0'/>
      <enumerator name='TR_RESULT_FLAG' value='1'/>
      <enumerator name='TR_RESULT_TEXT' value='2'/>
      <enumerator name='TR_RESULT_PATH' value='3'/>
      <enumerator name='TR_RESULT_TEXT_LIST' value='4'/>
      <enumerator name='TR_RESULT_NUMBER_LIST' value='5'/>
    </enum-decl>
    <enum-decl name='tr_status' naming-typedef-id='type-id-14' id='type-id-15'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_OK' value='0'/>
      <enumerator name='TR_BAD_INPUT' value='1'/>
      <enumerator name='TR_BAD_REQUEST' value='2'/>
      <enumerator name='TR_GATE_FAILED' value='3'/>
      <enumerator name='TR_CANCELLED' value='4'/>
    </enum-decl>
    <enum-decl name='tr_view' naming-typedef-id='type-id-16' id='type-id-17'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_VIEW_STORED' value='0'/>
      <enumerator name='TR_VIEW_INCLUSIVE' value='1'/>
      <enumerator name='TR_VIEW_EXCLUSIVE' value='2'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-18'/>
    <type-decl name='long int' size-in-bits='64' id='type-id-19'/>
    <class-decl name='tr_error' size-in-bits='8192' is-struct='yes' naming-typedef-id='type-id-20' visibility='default' id='type-id-21'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='message' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-18' id='type-id-22'/>
    <typedef-decl name='__int64_t' type-id='type-id-19' id='type-id-23'/>
    <typedef-decl name='__uint32_t' type-id='type-id-24' id='type-id-25'/>
    <typedef-decl name='int32_t' type-id='type-id-22' id='type-id-26'/>
    <typedef-decl name='int64_t' type-id='type-id-23' id='type-id-27'/>
    <typedef-decl name='size_t' type-id='type-id-4' id='type-id-28'/>
    <typedef-decl name='tr_builder' type-id='type-id-29' id='type-id-30'/>
    <typedef-decl name='tr_error' type-id='type-id-21' id='type-id-20'/>
    <typedef-decl name='tr_node' type-id='type-id-31' id='type-id-32'/>
    <typedef-decl name='tr_operator' type-id='type-id-8' id='type-id-7'/>
    <typedef-decl name='tr_reduce' type-id='type-id-11' id='type-id-10'/>
    <typedef-decl name='tr_result' type-id='type-id-33' id='type-id-34'/>
    <typedef-decl name='tr_result_type' type-id='type-id-13' id='type-id-12'/>
    <typedef-decl name='tr_status' type-id='type-id-15' id='type-id-14'/>
    <typedef-decl name='tr_study' type-id='type-id-35' id='type-id-36'/>
    <typedef-decl name='tr_task' type-id='type-id-37' id='type-id-38'/>
    <typedef-decl name='tr_view' type-id='type-id-17' id='type-id-16'/>
    <typedef-decl name='uint32_t' type-id='type-id-25' id='type-id-31'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-9'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-24'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-4'/>
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-39'/>
    <pointer-type-def type-id='type-id-39' size-in-bits='64' id='type-id-40'/>
    <qualified-type-def type-id='type-id-2' const='yes' id='type-id-41'/>
    <pointer-type-def type-id='type-id-41' size-in-bits='64' id='type-id-42'/>
    <pointer-type-def type-id='type-id-43' size-in-bits='64' id='type-id-44'/>
    <pointer-type-def type-id='type-id-45' size-in-bits='64' id='type-id-46'/>
    <pointer-type-def type-id='type-id-47' size-in-bits='64' id='type-id-48'/>
    <pointer-type-def type-id='type-id-49' size-in-bits='64' id='type-id-50'/>
    <pointer-type-def type-id='type-id-51' size-in-bits='64' id='type-id-52'/>
    <pointer-type-def type-id='type-id-53' size-in-bits='64' id='type-id-54'/>
    <pointer-type-def type-id='type-id-55' size-in-bits='64' id='type-id-56'/>
    <qualified-type-def type-id='type-id-42' const='yes' id='type-id-57'/>
    <pointer-type-def type-id='type-id-57' size-in-bits='64' id='type-id-58'/>
    <pointer-type-def type-id='type-id-59' size-in-bits='64' id='type-id-60'/>
    <qualified-type-def type-id='type-id-6' const='yes' id='type-id-61'/>
    <pointer-type-def type-id='type-id-61' size-in-bits='64' id='type-id-62'/>
    <pointer-type-def type-id='type-id-63' size-in-bits='64' id='type-id-64'/>
    <qualified-type-def type-id='type-id-26' const='yes' id='type-id-65'/>
    <pointer-type-def type-id='type-id-65' size-in-bits='64' id='type-id-66'/>
    <pointer-type-def type-id='type-id-67' size-in-bits='64' id='type-id-68'/>
    <qualified-type-def type-id='type-id-27' const='yes' id='type-id-69'/>
    <pointer-type-def type-id='type-id-69' size-in-bits='64' id='type-id-70'/>
    <qualified-type-def type-id='type-id-28' const='yes' id='type-id-71'/>
    <pointer-type-def type-id='type-id-71' size-in-bits='64' id='type-id-72'/>
    <qualified-type-def type-id='type-id-32' const='yes' id='type-id-73'/>
    <pointer-type-def type-id='type-id-73' size-in-bits='64' id='type-id-74'/>
    <qualified-type-def type-id='type-id-34' const='yes' id='type-id-75'/>
    <pointer-type-def type-id='type-id-75' size-in-bits='64' id='type-id-76'/>
    <pointer-type-def type-id='type-id-77' size-in-bits='64' id='type-id-78'/>
    <qualified-type-def type-id='type-id-36' const='yes' id='type-id-79'/>
    <pointer-type-def type-id='type-id-79' size-in-bits='64' id='type-id-80'/>
    <qualified-type-def type-id='type-id-38' const='yes' id='type-id-81'/>
    <pointer-type-def type-id='type-id-81' size-in-bits='64' id='type-id-82'/>
    <pointer-type-def type-id='type-id-6' size-in-bits='64' id='type-id-83'/>
    <pointer-type-def type-id='type-id-28' size-in-bits='64' id='type-id-84'/>
    <pointer-type-def type-id='type-id-30' size-in-bits='64' id='type-id-85'/>
    <pointer-type-def type-id='type-id-86' size-in-bits='64' id='type-id-87'/>
    <pointer-type-def type-id='type-id-20' size-in-bits='64' id='type-id-88'/>
    <pointer-type-def type-id='type-id-36' size-in-bits='64' id='type-id-89'/>
    <pointer-type-def type-id='type-id-90' size-in-bits='64' id='type-id-91'/>
    <pointer-type-def type-id='type-id-89' size-in-bits='64' id='type-id-92'/>
    <pointer-type-def type-id='type-id-38' size-in-bits='64' id='type-id-93'/>
    <pointer-type-def type-id='type-id-94' size-in-bits='64' id='type-id-95'/>
    <pointer-type-def type-id='type-id-96' size-in-bits='64' id='type-id-97'/>
    <pointer-type-def type-id='type-id-98' size-in-bits='64' id='type-id-99'/>
    <pointer-type-def type-id='type-id-100' size-in-bits='64' id='type-id-101'/>
    <pointer-type-def type-id='type-id-102' size-in-bits='64' id='type-id-103'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-105'/>
    <pointer-type-def type-id='type-id-106' size-in-bits='64' id='type-id-107'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-109'/>
    <pointer-type-def type-id='type-id-110' size-in-bits='64' id='type-id-111'/>
    <pointer-type-def type-id='type-id-112' size-in-bits='64' id='type-id-113'/>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-115'/>
    <pointer-type-def type-id='type-id-116' size-in-bits='64' id='type-id-117'/>
    <pointer-type-def type-id='type-id-118' size-in-bits='64' id='type-id-119'/>
    <pointer-type-def type-id='type-id-120' size-in-bits='64' id='type-id-121'/>
    <pointer-type-def type-id='type-id-122' size-in-bits='64' id='type-id-123'/>
    <pointer-type-def type-id='type-id-124' size-in-bits='64' id='type-id-125'/>
    <pointer-type-def type-id='type-id-126' size-in-bits='64' id='type-id-127'/>
    <pointer-type-def type-id='type-id-128' size-in-bits='64' id='type-id-129'/>
    <pointer-type-def type-id='type-id-130' size-in-bits='64' id='type-id-131'/>
    <class-decl name='tr_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-29'/>
    <class-decl name='tr_result' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-33'/>
    <class-decl name='tr_study' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-35'/>
    <class-decl name='tr_task' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-37'/>
    <type-decl name='void' id='type-id-132'/>
    <var-decl name='to_tr_builder_add_metric' type-id='type-id-119' mangled-name='to_tr_builder_add_metric' visibility='default' elf-symbol-id='to_tr_builder_add_metric'/>
    <var-decl name='to_tr_builder_add_node' type-id='type-id-105' mangled-name='to_tr_builder_add_node' visibility='default' elf-symbol-id='to_tr_builder_add_node'/>
    <var-decl name='to_tr_builder_add_run' type-id='type-id-101' mangled-name='to_tr_builder_add_run' visibility='default' elf-symbol-id='to_tr_builder_add_run'/>
    <var-decl name='to_tr_builder_finish' type-id='type-id-115' mangled-name='to_tr_builder_finish' visibility='default' elf-symbol-id='to_tr_builder_finish'/>
    <var-decl name='to_tr_builder_new' type-id='type-id-87' mangled-name='to_tr_builder_new' visibility='default' elf-symbol-id='to_tr_builder_new'/>
    <var-decl name='to_tr_builder_set_metadata' type-id='type-id-121' mangled-name='to_tr_builder_set_metadata' visibility='default' elf-symbol-id='to_tr_builder_set_metadata'/>
    <var-decl name='to_tr_builder_set_rows' type-id='type-id-123' mangled-name='to_tr_builder_set_rows' visibility='default' elf-symbol-id='to_tr_builder_set_rows'/>
    <var-decl name='to_tr_result_codes' type-id='type-id-68' mangled-name='to_tr_result_codes' visibility='default' elf-symbol-id='to_tr_result_codes'/>
    <var-decl name='to_tr_result_column_count' type-id='type-id-97' mangled-name='to_tr_result_column_count' visibility='default' elf-symbol-id='to_tr_result_column_count'/>
    <var-decl name='to_tr_result_column_name' type-id='type-id-46' mangled-name='to_tr_result_column_name' visibility='default' elf-symbol-id='to_tr_result_column_name'/>
    <var-decl name='to_tr_result_column_type' type-id='type-id-107' mangled-name='to_tr_result_column_type' visibility='default' elf-symbol-id='to_tr_result_column_type'/>
    <var-decl name='to_tr_result_column_unit' type-id='type-id-46' mangled-name='to_tr_result_column_unit' visibility='default' elf-symbol-id='to_tr_result_column_unit'/>
    <var-decl name='to_tr_result_numbers' type-id='type-id-64' mangled-name='to_tr_result_numbers' visibility='default' elf-symbol-id='to_tr_result_numbers'/>
    <var-decl name='to_tr_result_row_count' type-id='type-id-97' mangled-name='to_tr_result_row_count' visibility='default' elf-symbol-id='to_tr_result_row_count'/>
    <var-decl name='to_tr_result_texts' type-id='type-id-60' mangled-name='to_tr_result_texts' visibility='default' elf-symbol-id='to_tr_result_texts'/>
    <var-decl name='to_tr_study_combine' type-id='type-id-113' mangled-name='to_tr_study_combine' visibility='default' elf-symbol-id='to_tr_study_combine'/>
    <var-decl name='to_tr_study_free' type-id='type-id-125' mangled-name='to_tr_study_free' visibility='default' elf-symbol-id='to_tr_study_free'/>
    <var-decl name='to_tr_study_metric_count' type-id='type-id-99' mangled-name='to_tr_study_metric_count' visibility='default' elf-symbol-id='to_tr_study_metric_count'/>
    <var-decl name='to_tr_study_metric_name' type-id='type-id-48' mangled-name='to_tr_study_metric_name' visibility='default' elf-symbol-id='to_tr_study_metric_name'/>
    <var-decl name='to_tr_study_metric_unit' type-id='type-id-48' mangled-name='to_tr_study_metric_unit' visibility='default' elf-symbol-id='to_tr_study_metric_unit'/>
    <var-decl name='to_tr_study_node_count' type-id='type-id-99' mangled-name='to_tr_study_node_count' visibility='default' elf-symbol-id='to_tr_study_node_count'/>
    <var-decl name='to_tr_study_node_name' type-id='type-id-52' mangled-name='to_tr_study_node_name' visibility='default' elf-symbol-id='to_tr_study_node_name'/>
    <var-decl name='to_tr_study_node_parent' type-id='type-id-103' mangled-name='to_tr_study_node_parent' visibility='default' elf-symbol-id='to_tr_study_node_parent'/>
    <var-decl name='to_tr_study_read' type-id='type-id-111' mangled-name='to_tr_study_read' visibility='default' elf-symbol-id='to_tr_study_read'/>
    <var-decl name='to_tr_study_run_count' type-id='type-id-99' mangled-name='to_tr_study_run_count' visibility='default' elf-symbol-id='to_tr_study_run_count'/>
    <var-decl name='to_tr_study_run_metadata' type-id='type-id-50' mangled-name='to_tr_study_run_metadata' visibility='default' elf-symbol-id='to_tr_study_run_metadata'/>
    <var-decl name='to_tr_study_run_name' type-id='type-id-48' mangled-name='to_tr_study_run_name' visibility='default' elf-symbol-id='to_tr_study_run_name'/>
    <var-decl name='to_tr_study_values' type-id='type-id-109' mangled-name='to_tr_study_values' visibility='default' elf-symbol-id='to_tr_study_values'/>
    <var-decl name='to_tr_task_add_study' type-id='type-id-131' mangled-name='to_tr_task_add_study' visibility='default' elf-symbol-id='to_tr_task_add_study'/>
    <var-decl name='to_tr_task_add_word' type-id='type-id-129' mangled-name='to_tr_task_add_word' visibility='default' elf-symbol-id='to_tr_task_add_word'/>
    <var-decl name='to_tr_task_cancel' type-id='type-id-127' mangled-name='to_tr_task_cancel' visibility='default' elf-symbol-id='to_tr_task_cancel'/>
    <var-decl name='to_tr_task_free' type-id='type-id-127' mangled-name='to_tr_task_free' visibility='default' elf-symbol-id='to_tr_task_free'/>
    <var-decl name='to_tr_task_new' type-id='type-id-95' mangled-name='to_tr_task_new' visibility='default' elf-symbol-id='to_tr_task_new'/>
    <var-decl name='to_tr_task_note' type-id='type-id-56' mangled-name='to_tr_task_note' visibility='default' elf-symbol-id='to_tr_task_note'/>
    <var-decl name='to_tr_task_output' type-id='type-id-54' mangled-name='to_tr_task_output' visibility='default' elf-symbol-id='to_tr_task_output'/>
    <var-decl name='to_tr_task_result' type-id='type-id-78' mangled-name='to_tr_task_result' visibility='default' elf-symbol-id='to_tr_task_result'/>
    <var-decl name='to_tr_task_run' type-id='type-id-117' mangled-name='to_tr_task_run' visibility='default' elf-symbol-id='to_tr_task_run'/>
    <var-decl name='to_tr_task_take_study' type-id='type-id-91' mangled-name='to_tr_task_take_study' visibility='default' elf-symbol-id='to_tr_task_take_study'/>
    <var-decl name='to_tr_version' type-id='type-id-44' mangled-name='to_tr_version' visibility='default' elf-symbol-id='to_tr_version'/>
    <function-type size-in-bits='64' id='type-id-43'>
      <return type-id='type-id-42'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-45'>
      <parameter type-id='type-id-76'/>
      <parameter type-id='type-id-28'/>
      <return type-id='type-id-42'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-47'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-28'/>
      <return type-id='type-id-42'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-51'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-32'/>
      <return type-id='type-id-42'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-49'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-28'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-42'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-53'>
      <parameter type-id='type-id-82'/>
      <return type-id='type-id-42'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-55'>
      <parameter type-id='type-id-82'/>
      <parameter type-id='type-id-28'/>
      <return type-id='type-id-42'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-59'>
      <parameter type-id='type-id-76'/>
      <parameter type-id='type-id-28'/>
      <parameter type-id='type-id-84'/>
      <return type-id='type-id-58'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-63'>
      <parameter type-id='type-id-76'/>
      <parameter type-id='type-id-28'/>
      <return type-id='type-id-62'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-67'>
      <parameter type-id='type-id-76'/>
      <parameter type-id='type-id-28'/>
      <return type-id='type-id-66'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-77'>
      <parameter type-id='type-id-82'/>
      <return type-id='type-id-76'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-106'>
      <parameter type-id='type-id-76'/>
      <parameter type-id='type-id-28'/>
      <return type-id='type-id-12'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-108'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-28'/>
      <parameter type-id='type-id-42'/>
      <parameter type-id='type-id-16'/>
      <parameter type-id='type-id-10'/>
      <parameter type-id='type-id-83'/>
      <parameter type-id='type-id-88'/>
      <return type-id='type-id-14'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-110'>
      <parameter type-id='type-id-92'/>
      <parameter type-id='type-id-58'/>
      <parameter type-id='type-id-28'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-88'/>
      <return type-id='type-id-14'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-112'>
      <parameter type-id='type-id-92'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-7'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-88'/>
      <return type-id='type-id-14'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-114'>
      <parameter type-id='type-id-92'/>
      <parameter type-id='type-id-85'/>
      <parameter type-id='type-id-88'/>
      <return type-id='type-id-14'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-116'>
      <parameter type-id='type-id-93'/>
      <parameter type-id='type-id-88'/>
      <return type-id='type-id-14'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-86'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-10'/>
      <return type-id='type-id-85'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-90'>
      <parameter type-id='type-id-93'/>
      <return type-id='type-id-89'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-94'>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-93'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-96'>
      <parameter type-id='type-id-76'/>
      <return type-id='type-id-28'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-98'>
      <parameter type-id='type-id-80'/>
      <return type-id='type-id-28'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-102'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-32'/>
      <return type-id='type-id-32'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-100'>
      <parameter type-id='type-id-85'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-28'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-104'>
      <parameter type-id='type-id-85'/>
      <parameter type-id='type-id-32'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-32'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-118'>
      <parameter type-id='type-id-85'/>
      <parameter type-id='type-id-42'/>
      <parameter type-id='type-id-16'/>
      <parameter type-id='type-id-62'/>
      <return type-id='type-id-132'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-120'>
      <parameter type-id='type-id-85'/>
      <parameter type-id='type-id-28'/>
      <parameter type-id='type-id-42'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-132'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-122'>
      <parameter type-id='type-id-85'/>
      <parameter type-id='type-id-28'/>
      <parameter type-id='type-id-72'/>
      <parameter type-id='type-id-74'/>
      <parameter type-id='type-id-70'/>
      <parameter type-id='type-id-70'/>
      <return type-id='type-id-132'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-124'>
      <parameter type-id='type-id-89'/>
      <return type-id='type-id-132'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-126'>
      <parameter type-id='type-id-93'/>
      <return type-id='type-id-132'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-128'>
      <parameter type-id='type-id-93'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-132'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-130'>
      <parameter type-id='type-id-93'/>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-40'/>
      <return type-id='type-id-132'/>
    </function-type>
  </abi-instr>
</abi-corpus>
