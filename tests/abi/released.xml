<abi-corpus version='2.1' soname='libtreering.so.0'>
  <elf-variable-symbols>
    <elf-symbol name='to_tr_analysis_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_analysis_passed' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_analysis_render' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_analysis_renders_with' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_analysis_table' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_buffer_clear' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_add_metric' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_add_node' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_add_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_finish' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_set_metadata' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_builder_set_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_context_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_context_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_context_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_context_note' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_context_on_progress' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_context_set_threads' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_history_analyse' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_codes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_column_unit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_numbers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_row_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_result_texts' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_combine' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_combine_number' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_has_ranks' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_metric_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_metric_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_metric_unit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_model' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_node_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_node_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_node_parent' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_run_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_run_metadata' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_run_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_scaling' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_select' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_study_values' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_add_study' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_add_word' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_analysis' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_note' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_output' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_prepare' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_result' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_task_take_study' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_trace_analyse' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='to_tr_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='abi.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='type-id-1'/>
    <type-decl name='char' size-in-bits='8' id='type-id-2'/>
    <array-type-def dimensions='1' type-id='type-id-2' size-in-bits='8192' id='type-id-3'>
      <subrange length='1024' type-id='type-id-4' id='type-id-5'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='type-id-6'/>
    <enum-decl name='tr_dropped' naming-typedef-id='type-id-7' id='type-id-8'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_DROPPED_HIDE' value='0'/>
      <enumerator name='TR_DROPPED_DISCARD' value='1'/>
      <enumerator name='TR_DROPPED_PARENT' value='2'/>
    </enum-decl>
    <enum-decl name='tr_form' naming-typedef-id='type-id-10' id='type-id-11'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_FORM_TEXT' value='0'/>
      <enumerator name='TR_FORM_CSV' value='1'/>
      <enumerator name='TR_FORM_JSON' value='2'/>
      <enumerator name='TR_FORM_MARKDOWN' value='3'/>
      <enumerator name='TR_FORM_SVG' value='4'/>
      <enumerator name='TR_FORM_PNG' value='5'/>
      <enumerator name='TR_FORM_PDF' value='6'/>
      <enumerator name='TR_FORM_HTML' value='7'/>
    </enum-decl>
    <enum-decl name='tr_history_view' naming-typedef-id='type-id-12' id='type-id-13'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_HISTORY_CHANGES' value='0'/>
      <enumerator name='TR_HISTORY_VALUES' value='1'/>
      <enumerator name='TR_HISTORY_CHART' value='2'/>
      <enumerator name='TR_HISTORY_PAGE' value='3'/>
    </enum-decl>
    <enum-decl name='tr_operator' naming-typedef-id='type-id-14' id='type-id-15'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_ADD' value='0'/>
      <enumerator name='TR_SUBTRACT' value='1'/>
      <enumerator name='TR_MULTIPLY' value='2'/>
      <enumerator name='TR_DIVIDE' value='3'/>
    </enum-decl>
    <enum-decl name='tr_reduce' naming-typedef-id='type-id-16' id='type-id-17'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_REDUCE_MEAN' value='0'/>
      <enumerator name='TR_REDUCE_SUM' value='1'/>
      <enumerator name='TR_REDUCE_MIN' value='2'/>
      <enumerator name='TR_REDUCE_MAX' value='3'/>
    </enum-decl>
    <enum-decl name='tr_result_type' naming-typedef-id='type-id-18' id='type-id-19'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_RESULT_NUMBER' value='0'/>
      <enumerator name='TR_RESULT_FLAG' value='1'/>
      <enumerator name='TR_RESULT_TEXT' value='2'/>
      <enumerator name='TR_RESULT_PATH' value='3'/>
      <enumerator name='TR_RESULT_TEXT_LIST' value='4'/>
      <enumerator name='TR_RESULT_NUMBER_LIST' value='5'/>
    </enum-decl>
    <enum-decl name='tr_scaling_kind' naming-typedef-id='type-id-20' id='type-id-21'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_SCALING_UNKNOWN' value='0'/>
      <enumerator name='TR_SCALING_STRONG' value='1'/>
      <enumerator name='TR_SCALING_WEAK' value='2'/>
      <enumerator name='TR_SCALING_THROUGHPUT' value='3'/>
      <enumerator name='TR_SCALING_COMPARE' value='4'/>
    </enum-decl>
    <enum-decl name='tr_status' naming-typedef-id='type-id-22' id='type-id-23'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_OK' value='0'/>
      <enumerator name='TR_BAD_INPUT' value='1'/>
      <enumerator name='TR_BAD_REQUEST' value='2'/>
      <enumerator name='TR_GATE_FAILED' value='3'/>
      <enumerator name='TR_CANCELLED' value='4'/>
    </enum-decl>
    <enum-decl name='tr_trace_view' naming-typedef-id='type-id-24' id='type-id-25'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_TRACE_SUMMARY' value='0'/>
      <enumerator name='TR_TRACE_INFO' value='1'/>
      <enumerator name='TR_TRACE_FLAT' value='2'/>
      <enumerator name='TR_TRACE_TIMELINE' value='3'/>
      <enumerator name='TR_TRACE_TIME_PROFILE' value='4'/>
      <enumerator name='TR_TRACE_USAGE' value='5'/>
      <enumerator name='TR_TRACE_HISTOGRAM' value='6'/>
      <enumerator name='TR_TRACE_OUTLIERS' value='7'/>
      <enumerator name='TR_TRACE_MESSAGES' value='8'/>
      <enumerator name='TR_TRACE_WAITS' value='9'/>
      <enumerator name='TR_TRACE_CRITICAL_PATH' value='10'/>
      <enumerator name='TR_TRACE_EFFICIENCY' value='11'/>
      <enumerator name='TR_TRACE_GPU' value='12'/>
      <enumerator name='TR_TRACE_CAUSES' value='13'/>
      <enumerator name='TR_TRACE_WHAT_IF' value='14'/>
    </enum-decl>
    <enum-decl name='tr_view' naming-typedef-id='type-id-26' id='type-id-27'>
      <underlying-type type-id='type-id-9'/>
      <enumerator name='TR_VIEW_STORED' value='0'/>
      <enumerator name='TR_VIEW_INCLUSIVE' value='1'/>
      <enumerator name='TR_VIEW_EXCLUSIVE' value='2'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-28'/>
    <type-decl name='long int' size-in-bits='64' id='type-id-29'/>
    <class-decl name='tr_buffer' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-30' visibility='default' id='type-id-31'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tr_error' size-in-bits='8192' is-struct='yes' naming-typedef-id='type-id-34' visibility='default' id='type-id-35'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='message' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tr_history_options' size-in-bits='640' is-struct='yes' naming-typedef-id='type-id-36' visibility='default' id='type-id-37'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='view' type-id='type-id-12' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='branch' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='benchmarks' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='regions' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='metrics' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='where' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ignored_keys' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='no_regions' type-id='type-id-1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='520'>
        <var-decl name='provisional' type-id='type-id-1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='min_change' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tr_model_options' size-in-bits='640' is-struct='yes' naming-typedef-id='type-id-40' visibility='default' id='type-id-41'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='metrics' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='view' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reduce' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='parameters' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='group_by' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='ignored_keys' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='predict' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='as_extrap' type-id='type-id-1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='terms' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='expect' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='advise' type-id='type-id-1' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tr_render_options' size-in-bits='320' is-struct='yes' naming-typedef-id='type-id-42' visibility='default' id='type-id-43'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='form' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='top' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='chart' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='words' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tr_scaling_options' size-in-bits='768' is-struct='yes' naming-typedef-id='type-id-44' visibility='default' id='type-id-45'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='metric' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='view' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='reduce' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='better' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='x_keys' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='group_by' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ignored_keys' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='baseline' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='resource' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='work' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='ideal' type-id='type-id-38' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tr_select_options' size-in-bits='640' is-struct='yes' naming-typedef-id='type-id-46' visibility='default' id='type-id-47'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='where' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='renames' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='roots' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='derive' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='filters' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='queries' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reduce' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='dropped' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='runs' type-id='type-id-48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='nodes' type-id='type-id-48' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tr_trace_options' size-in-bits='768' is-struct='yes' naming-typedef-id='type-id-49' visibility='default' id='type-id-50'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='view' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='from_s' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='to_s' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ranks' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='keep_clocks' type-id='type-id-1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='partial' type-id='type-id-1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='intervals' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='columns' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='of' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='by' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='completion' type-id='type-id-1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='regions' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='speedup' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-28' id='type-id-51'/>
    <typedef-decl name='__int64_t' type-id='type-id-29' id='type-id-52'/>
    <typedef-decl name='__uint32_t' type-id='type-id-53' id='type-id-54'/>
    <typedef-decl name='int32_t' type-id='type-id-51' id='type-id-55'/>
    <typedef-decl name='int64_t' type-id='type-id-52' id='type-id-56'/>
    <typedef-decl name='size_t' type-id='type-id-4' id='type-id-33'/>
    <typedef-decl name='tr_analysis' type-id='type-id-57' id='type-id-58'/>
    <typedef-decl name='tr_buffer' type-id='type-id-31' id='type-id-30'/>
    <typedef-decl name='tr_builder' type-id='type-id-59' id='type-id-60'/>
    <typedef-decl name='tr_context' type-id='type-id-61' id='type-id-62'/>
    <typedef-decl name='tr_dropped' type-id='type-id-8' id='type-id-7'/>
    <typedef-decl name='tr_error' type-id='type-id-35' id='type-id-34'/>
    <typedef-decl name='tr_form' type-id='type-id-11' id='type-id-10'/>
    <typedef-decl name='tr_history_options' type-id='type-id-37' id='type-id-36'/>
    <typedef-decl name='tr_history_view' type-id='type-id-13' id='type-id-12'/>
    <typedef-decl name='tr_model_options' type-id='type-id-41' id='type-id-40'/>
    <typedef-decl name='tr_node' type-id='type-id-63' id='type-id-64'/>
    <typedef-decl name='tr_operator' type-id='type-id-15' id='type-id-14'/>
    <typedef-decl name='tr_progress_callback' type-id='type-id-65' id='type-id-66'/>
    <typedef-decl name='tr_reduce' type-id='type-id-17' id='type-id-16'/>
    <typedef-decl name='tr_render_options' type-id='type-id-43' id='type-id-42'/>
    <typedef-decl name='tr_result' type-id='type-id-67' id='type-id-68'/>
    <typedef-decl name='tr_result_type' type-id='type-id-19' id='type-id-18'/>
    <typedef-decl name='tr_scaling_kind' type-id='type-id-21' id='type-id-20'/>
    <typedef-decl name='tr_scaling_options' type-id='type-id-45' id='type-id-44'/>
    <typedef-decl name='tr_select_options' type-id='type-id-47' id='type-id-46'/>
    <typedef-decl name='tr_status' type-id='type-id-23' id='type-id-22'/>
    <typedef-decl name='tr_study' type-id='type-id-69' id='type-id-70'/>
    <typedef-decl name='tr_task' type-id='type-id-71' id='type-id-72'/>
    <typedef-decl name='tr_trace_options' type-id='type-id-50' id='type-id-49'/>
    <typedef-decl name='tr_trace_view' type-id='type-id-25' id='type-id-24'/>
    <typedef-decl name='tr_view' type-id='type-id-27' id='type-id-26'/>
    <typedef-decl name='uint32_t' type-id='type-id-54' id='type-id-63'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-9'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-53'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-4'/>
    <pointer-type-def type-id='type-id-73' size-in-bits='64' id='type-id-74'/>
    <pointer-type-def type-id='type-id-75' size-in-bits='64' id='type-id-76'/>
    <pointer-type-def type-id='type-id-77' size-in-bits='64' id='type-id-78'/>
    <pointer-type-def type-id='type-id-2' size-in-bits='64' id='type-id-32'/>
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-79'/>
    <pointer-type-def type-id='type-id-79' size-in-bits='64' id='type-id-48'/>
    <qualified-type-def type-id='type-id-2' const='yes' id='type-id-80'/>
    <pointer-type-def type-id='type-id-80' size-in-bits='64' id='type-id-38'/>
    <pointer-type-def type-id='type-id-81' size-in-bits='64' id='type-id-82'/>
    <pointer-type-def type-id='type-id-83' size-in-bits='64' id='type-id-84'/>
    <pointer-type-def type-id='type-id-85' size-in-bits='64' id='type-id-86'/>
    <pointer-type-def type-id='type-id-87' size-in-bits='64' id='type-id-88'/>
    <pointer-type-def type-id='type-id-89' size-in-bits='64' id='type-id-90'/>
    <pointer-type-def type-id='type-id-91' size-in-bits='64' id='type-id-92'/>
    <pointer-type-def type-id='type-id-93' size-in-bits='64' id='type-id-94'/>
    <pointer-type-def type-id='type-id-95' size-in-bits='64' id='type-id-96'/>
    <qualified-type-def type-id='type-id-38' const='yes' id='type-id-97'/>
    <pointer-type-def type-id='type-id-97' size-in-bits='64' id='type-id-39'/>
    <pointer-type-def type-id='type-id-98' size-in-bits='64' id='type-id-99'/>
    <qualified-type-def type-id='type-id-6' const='yes' id='type-id-100'/>
    <pointer-type-def type-id='type-id-100' size-in-bits='64' id='type-id-101'/>
    <pointer-type-def type-id='type-id-102' size-in-bits='64' id='type-id-103'/>
    <qualified-type-def type-id='type-id-55' const='yes' id='type-id-104'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-105'/>
    <pointer-type-def type-id='type-id-106' size-in-bits='64' id='type-id-107'/>
    <qualified-type-def type-id='type-id-56' const='yes' id='type-id-108'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-109'/>
    <qualified-type-def type-id='type-id-33' const='yes' id='type-id-110'/>
    <pointer-type-def type-id='type-id-110' size-in-bits='64' id='type-id-111'/>
    <qualified-type-def type-id='type-id-58' const='yes' id='type-id-112'/>
    <pointer-type-def type-id='type-id-112' size-in-bits='64' id='type-id-113'/>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-115'/>
    <qualified-type-def type-id='type-id-62' const='yes' id='type-id-116'/>
    <pointer-type-def type-id='type-id-116' size-in-bits='64' id='type-id-117'/>
    <qualified-type-def type-id='type-id-36' const='yes' id='type-id-118'/>
    <pointer-type-def type-id='type-id-118' size-in-bits='64' id='type-id-119'/>
    <qualified-type-def type-id='type-id-40' const='yes' id='type-id-120'/>
    <pointer-type-def type-id='type-id-120' size-in-bits='64' id='type-id-121'/>
    <qualified-type-def type-id='type-id-64' const='yes' id='type-id-122'/>
    <pointer-type-def type-id='type-id-122' size-in-bits='64' id='type-id-123'/>
    <qualified-type-def type-id='type-id-42' const='yes' id='type-id-124'/>
    <pointer-type-def type-id='type-id-124' size-in-bits='64' id='type-id-125'/>
    <qualified-type-def type-id='type-id-68' const='yes' id='type-id-126'/>
    <pointer-type-def type-id='type-id-126' size-in-bits='64' id='type-id-127'/>
    <pointer-type-def type-id='type-id-128' size-in-bits='64' id='type-id-129'/>
    <qualified-type-def type-id='type-id-44' const='yes' id='type-id-130'/>
    <pointer-type-def type-id='type-id-130' size-in-bits='64' id='type-id-131'/>
    <qualified-type-def type-id='type-id-46' const='yes' id='type-id-132'/>
    <pointer-type-def type-id='type-id-132' size-in-bits='64' id='type-id-133'/>
    <qualified-type-def type-id='type-id-70' const='yes' id='type-id-134'/>
    <pointer-type-def type-id='type-id-134' size-in-bits='64' id='type-id-135'/>
    <qualified-type-def type-id='type-id-72' const='yes' id='type-id-136'/>
    <pointer-type-def type-id='type-id-136' size-in-bits='64' id='type-id-137'/>
    <qualified-type-def type-id='type-id-49' const='yes' id='type-id-138'/>
    <pointer-type-def type-id='type-id-138' size-in-bits='64' id='type-id-139'/>
    <pointer-type-def type-id='type-id-6' size-in-bits='64' id='type-id-140'/>
    <pointer-type-def type-id='type-id-33' size-in-bits='64' id='type-id-141'/>
    <pointer-type-def type-id='type-id-58' size-in-bits='64' id='type-id-142'/>
    <pointer-type-def type-id='type-id-142' size-in-bits='64' id='type-id-143'/>
    <pointer-type-def type-id='type-id-30' size-in-bits='64' id='type-id-144'/>
    <pointer-type-def type-id='type-id-60' size-in-bits='64' id='type-id-145'/>
    <pointer-type-def type-id='type-id-146' size-in-bits='64' id='type-id-147'/>
    <pointer-type-def type-id='type-id-62' size-in-bits='64' id='type-id-148'/>
    <pointer-type-def type-id='type-id-149' size-in-bits='64' id='type-id-150'/>
    <pointer-type-def type-id='type-id-151' size-in-bits='64' id='type-id-152'/>
    <pointer-type-def type-id='type-id-34' size-in-bits='64' id='type-id-153'/>
    <pointer-type-def type-id='type-id-66' size-in-bits='64' id='type-id-154'/>
    <pointer-type-def type-id='type-id-68' size-in-bits='64' id='type-id-155'/>
    <pointer-type-def type-id='type-id-155' size-in-bits='64' id='type-id-156'/>
    <pointer-type-def type-id='type-id-70' size-in-bits='64' id='type-id-157'/>
    <pointer-type-def type-id='type-id-158' size-in-bits='64' id='type-id-159'/>
    <pointer-type-def type-id='type-id-157' size-in-bits='64' id='type-id-160'/>
    <pointer-type-def type-id='type-id-72' size-in-bits='64' id='type-id-161'/>
    <pointer-type-def type-id='type-id-162' size-in-bits='64' id='type-id-163'/>
    <pointer-type-def type-id='type-id-164' size-in-bits='64' id='type-id-165'/>
    <pointer-type-def type-id='type-id-166' size-in-bits='64' id='type-id-167'/>
    <pointer-type-def type-id='type-id-168' size-in-bits='64' id='type-id-169'/>
    <pointer-type-def type-id='type-id-170' size-in-bits='64' id='type-id-171'/>
    <pointer-type-def type-id='type-id-172' size-in-bits='64' id='type-id-173'/>
    <pointer-type-def type-id='type-id-174' size-in-bits='64' id='type-id-175'/>
    <pointer-type-def type-id='type-id-176' size-in-bits='64' id='type-id-177'/>
    <pointer-type-def type-id='type-id-178' size-in-bits='64' id='type-id-179'/>
    <pointer-type-def type-id='type-id-180' size-in-bits='64' id='type-id-181'/>
    <pointer-type-def type-id='type-id-182' size-in-bits='64' id='type-id-183'/>
    <pointer-type-def type-id='type-id-184' size-in-bits='64' id='type-id-185'/>
    <pointer-type-def type-id='type-id-186' size-in-bits='64' id='type-id-187'/>
    <pointer-type-def type-id='type-id-188' size-in-bits='64' id='type-id-189'/>
    <pointer-type-def type-id='type-id-190' size-in-bits='64' id='type-id-191'/>
    <pointer-type-def type-id='type-id-192' size-in-bits='64' id='type-id-193'/>
    <pointer-type-def type-id='type-id-194' size-in-bits='64' id='type-id-195'/>
    <pointer-type-def type-id='type-id-196' size-in-bits='64' id='type-id-197'/>
    <pointer-type-def type-id='type-id-198' size-in-bits='64' id='type-id-199'/>
    <pointer-type-def type-id='type-id-200' size-in-bits='64' id='type-id-201'/>
    <pointer-type-def type-id='type-id-202' size-in-bits='64' id='type-id-203'/>
    <pointer-type-def type-id='type-id-204' size-in-bits='64' id='type-id-205'/>
    <pointer-type-def type-id='type-id-206' size-in-bits='64' id='type-id-207'/>
    <pointer-type-def type-id='type-id-208' size-in-bits='64' id='type-id-209'/>
    <pointer-type-def type-id='type-id-210' size-in-bits='64' id='type-id-211'/>
    <pointer-type-def type-id='type-id-212' size-in-bits='64' id='type-id-213'/>
    <pointer-type-def type-id='type-id-214' size-in-bits='64' id='type-id-215'/>
    <pointer-type-def type-id='type-id-216' size-in-bits='64' id='type-id-217'/>
    <pointer-type-def type-id='type-id-218' size-in-bits='64' id='type-id-219'/>
    <pointer-type-def type-id='type-id-220' size-in-bits='64' id='type-id-221'/>
    <pointer-type-def type-id='type-id-222' size-in-bits='64' id='type-id-223'/>
    <pointer-type-def type-id='type-id-224' size-in-bits='64' id='type-id-225'/>
    <pointer-type-def type-id='type-id-226' size-in-bits='64' id='type-id-227'/>
    <pointer-type-def type-id='type-id-228' size-in-bits='64' id='type-id-229'/>
    <pointer-type-def type-id='type-id-230' size-in-bits='64' id='type-id-231'/>
    <pointer-type-def type-id='type-id-232' size-in-bits='64' id='type-id-233'/>
    <class-decl name='tr_analysis' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-57'/>
    <class-decl name='tr_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-59'/>
    <class-decl name='tr_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-61'/>
    <class-decl name='tr_result' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-67'/>
    <class-decl name='tr_study' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-69'/>
    <class-decl name='tr_task' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-71'/>
    <type-decl name='void' id='type-id-232'/>
    <var-decl name='to_tr_analysis_free' type-id='type-id-207' mangled-name='to_tr_analysis_free' visibility='default' elf-symbol-id='to_tr_analysis_free'/>
    <var-decl name='to_tr_analysis_passed' type-id='type-id-74' mangled-name='to_tr_analysis_passed' visibility='default' elf-symbol-id='to_tr_analysis_passed'/>
    <var-decl name='to_tr_analysis_render' type-id='type-id-187' mangled-name='to_tr_analysis_render' visibility='default' elf-symbol-id='to_tr_analysis_render'/>
    <var-decl name='to_tr_analysis_renders_with' type-id='type-id-76' mangled-name='to_tr_analysis_renders_with' visibility='default' elf-symbol-id='to_tr_analysis_renders_with'/>
    <var-decl name='to_tr_analysis_table' type-id='type-id-189' mangled-name='to_tr_analysis_table' visibility='default' elf-symbol-id='to_tr_analysis_table'/>
    <var-decl name='to_tr_buffer_clear' type-id='type-id-209' mangled-name='to_tr_buffer_clear' visibility='default' elf-symbol-id='to_tr_buffer_clear'/>
    <var-decl name='to_tr_builder_add_metric' type-id='type-id-211' mangled-name='to_tr_builder_add_metric' visibility='default' elf-symbol-id='to_tr_builder_add_metric'/>
    <var-decl name='to_tr_builder_add_node' type-id='type-id-173' mangled-name='to_tr_builder_add_node' visibility='default' elf-symbol-id='to_tr_builder_add_node'/>
    <var-decl name='to_tr_builder_add_run' type-id='type-id-169' mangled-name='to_tr_builder_add_run' visibility='default' elf-symbol-id='to_tr_builder_add_run'/>
    <var-decl name='to_tr_builder_finish' type-id='type-id-197' mangled-name='to_tr_builder_finish' visibility='default' elf-symbol-id='to_tr_builder_finish'/>
    <var-decl name='to_tr_builder_new' type-id='type-id-147' mangled-name='to_tr_builder_new' visibility='default' elf-symbol-id='to_tr_builder_new'/>
    <var-decl name='to_tr_builder_set_metadata' type-id='type-id-213' mangled-name='to_tr_builder_set_metadata' visibility='default' elf-symbol-id='to_tr_builder_set_metadata'/>
    <var-decl name='to_tr_builder_set_rows' type-id='type-id-215' mangled-name='to_tr_builder_set_rows' visibility='default' elf-symbol-id='to_tr_builder_set_rows'/>
    <var-decl name='to_tr_context_cancel' type-id='type-id-217' mangled-name='to_tr_context_cancel' visibility='default' elf-symbol-id='to_tr_context_cancel'/>
    <var-decl name='to_tr_context_free' type-id='type-id-217' mangled-name='to_tr_context_free' visibility='default' elf-symbol-id='to_tr_context_free'/>
    <var-decl name='to_tr_context_new' type-id='type-id-150' mangled-name='to_tr_context_new' visibility='default' elf-symbol-id='to_tr_context_new'/>
    <var-decl name='to_tr_context_note' type-id='type-id-84' mangled-name='to_tr_context_note' visibility='default' elf-symbol-id='to_tr_context_note'/>
    <var-decl name='to_tr_context_on_progress' type-id='type-id-221' mangled-name='to_tr_context_on_progress' visibility='default' elf-symbol-id='to_tr_context_on_progress'/>
    <var-decl name='to_tr_context_set_threads' type-id='type-id-219' mangled-name='to_tr_context_set_threads' visibility='default' elf-symbol-id='to_tr_context_set_threads'/>
    <var-decl name='to_tr_history_analyse' type-id='type-id-179' mangled-name='to_tr_history_analyse' visibility='default' elf-symbol-id='to_tr_history_analyse'/>
    <var-decl name='to_tr_result_codes' type-id='type-id-107' mangled-name='to_tr_result_codes' visibility='default' elf-symbol-id='to_tr_result_codes'/>
    <var-decl name='to_tr_result_column_count' type-id='type-id-165' mangled-name='to_tr_result_column_count' visibility='default' elf-symbol-id='to_tr_result_column_count'/>
    <var-decl name='to_tr_result_column_name' type-id='type-id-86' mangled-name='to_tr_result_column_name' visibility='default' elf-symbol-id='to_tr_result_column_name'/>
    <var-decl name='to_tr_result_column_type' type-id='type-id-175' mangled-name='to_tr_result_column_type' visibility='default' elf-symbol-id='to_tr_result_column_type'/>
    <var-decl name='to_tr_result_column_unit' type-id='type-id-86' mangled-name='to_tr_result_column_unit' visibility='default' elf-symbol-id='to_tr_result_column_unit'/>
    <var-decl name='to_tr_result_free' type-id='type-id-223' mangled-name='to_tr_result_free' visibility='default' elf-symbol-id='to_tr_result_free'/>
    <var-decl name='to_tr_result_numbers' type-id='type-id-103' mangled-name='to_tr_result_numbers' visibility='default' elf-symbol-id='to_tr_result_numbers'/>
    <var-decl name='to_tr_result_row_count' type-id='type-id-165' mangled-name='to_tr_result_row_count' visibility='default' elf-symbol-id='to_tr_result_row_count'/>
    <var-decl name='to_tr_result_texts' type-id='type-id-99' mangled-name='to_tr_result_texts' visibility='default' elf-symbol-id='to_tr_result_texts'/>
    <var-decl name='to_tr_study_combine' type-id='type-id-193' mangled-name='to_tr_study_combine' visibility='default' elf-symbol-id='to_tr_study_combine'/>
    <var-decl name='to_tr_study_combine_number' type-id='type-id-195' mangled-name='to_tr_study_combine_number' visibility='default' elf-symbol-id='to_tr_study_combine_number'/>
    <var-decl name='to_tr_study_free' type-id='type-id-225' mangled-name='to_tr_study_free' visibility='default' elf-symbol-id='to_tr_study_free'/>
    <var-decl name='to_tr_study_has_ranks' type-id='type-id-78' mangled-name='to_tr_study_has_ranks' visibility='default' elf-symbol-id='to_tr_study_has_ranks'/>
    <var-decl name='to_tr_study_load' type-id='type-id-199' mangled-name='to_tr_study_load' visibility='default' elf-symbol-id='to_tr_study_load'/>
    <var-decl name='to_tr_study_metric_count' type-id='type-id-167' mangled-name='to_tr_study_metric_count' visibility='default' elf-symbol-id='to_tr_study_metric_count'/>
    <var-decl name='to_tr_study_metric_name' type-id='type-id-88' mangled-name='to_tr_study_metric_name' visibility='default' elf-symbol-id='to_tr_study_metric_name'/>
    <var-decl name='to_tr_study_metric_unit' type-id='type-id-88' mangled-name='to_tr_study_metric_unit' visibility='default' elf-symbol-id='to_tr_study_metric_unit'/>
    <var-decl name='to_tr_study_model' type-id='type-id-183' mangled-name='to_tr_study_model' visibility='default' elf-symbol-id='to_tr_study_model'/>
    <var-decl name='to_tr_study_node_count' type-id='type-id-167' mangled-name='to_tr_study_node_count' visibility='default' elf-symbol-id='to_tr_study_node_count'/>
    <var-decl name='to_tr_study_node_name' type-id='type-id-92' mangled-name='to_tr_study_node_name' visibility='default' elf-symbol-id='to_tr_study_node_name'/>
    <var-decl name='to_tr_study_node_parent' type-id='type-id-171' mangled-name='to_tr_study_node_parent' visibility='default' elf-symbol-id='to_tr_study_node_parent'/>
    <var-decl name='to_tr_study_read' type-id='type-id-191' mangled-name='to_tr_study_read' visibility='default' elf-symbol-id='to_tr_study_read'/>
    <var-decl name='to_tr_study_run_count' type-id='type-id-167' mangled-name='to_tr_study_run_count' visibility='default' elf-symbol-id='to_tr_study_run_count'/>
    <var-decl name='to_tr_study_run_metadata' type-id='type-id-90' mangled-name='to_tr_study_run_metadata' visibility='default' elf-symbol-id='to_tr_study_run_metadata'/>
    <var-decl name='to_tr_study_run_name' type-id='type-id-88' mangled-name='to_tr_study_run_name' visibility='default' elf-symbol-id='to_tr_study_run_name'/>
    <var-decl name='to_tr_study_scaling' type-id='type-id-185' mangled-name='to_tr_study_scaling' visibility='default' elf-symbol-id='to_tr_study_scaling'/>
    <var-decl name='to_tr_study_select' type-id='type-id-201' mangled-name='to_tr_study_select' visibility='default' elf-symbol-id='to_tr_study_select'/>
    <var-decl name='to_tr_study_values' type-id='type-id-177' mangled-name='to_tr_study_values' visibility='default' elf-symbol-id='to_tr_study_values'/>
    <var-decl name='to_tr_task_add_study' type-id='type-id-231' mangled-name='to_tr_task_add_study' visibility='default' elf-symbol-id='to_tr_task_add_study'/>
    <var-decl name='to_tr_task_add_word' type-id='type-id-229' mangled-name='to_tr_task_add_word' visibility='default' elf-symbol-id='to_tr_task_add_word'/>
    <var-decl name='to_tr_task_analysis' type-id='type-id-115' mangled-name='to_tr_task_analysis' visibility='default' elf-symbol-id='to_tr_task_analysis'/>
    <var-decl name='to_tr_task_cancel' type-id='type-id-227' mangled-name='to_tr_task_cancel' visibility='default' elf-symbol-id='to_tr_task_cancel'/>
    <var-decl name='to_tr_task_context' type-id='type-id-152' mangled-name='to_tr_task_context' visibility='default' elf-symbol-id='to_tr_task_context'/>
    <var-decl name='to_tr_task_free' type-id='type-id-227' mangled-name='to_tr_task_free' visibility='default' elf-symbol-id='to_tr_task_free'/>
    <var-decl name='to_tr_task_new' type-id='type-id-163' mangled-name='to_tr_task_new' visibility='default' elf-symbol-id='to_tr_task_new'/>
    <var-decl name='to_tr_task_note' type-id='type-id-96' mangled-name='to_tr_task_note' visibility='default' elf-symbol-id='to_tr_task_note'/>
    <var-decl name='to_tr_task_output' type-id='type-id-94' mangled-name='to_tr_task_output' visibility='default' elf-symbol-id='to_tr_task_output'/>
    <var-decl name='to_tr_task_prepare' type-id='type-id-205' mangled-name='to_tr_task_prepare' visibility='default' elf-symbol-id='to_tr_task_prepare'/>
    <var-decl name='to_tr_task_result' type-id='type-id-129' mangled-name='to_tr_task_result' visibility='default' elf-symbol-id='to_tr_task_result'/>
    <var-decl name='to_tr_task_run' type-id='type-id-203' mangled-name='to_tr_task_run' visibility='default' elf-symbol-id='to_tr_task_run'/>
    <var-decl name='to_tr_task_take_study' type-id='type-id-159' mangled-name='to_tr_task_take_study' visibility='default' elf-symbol-id='to_tr_task_take_study'/>
    <var-decl name='to_tr_trace_analyse' type-id='type-id-181' mangled-name='to_tr_trace_analyse' visibility='default' elf-symbol-id='to_tr_trace_analyse'/>
    <var-decl name='to_tr_version' type-id='type-id-82' mangled-name='to_tr_version' visibility='default' elf-symbol-id='to_tr_version'/>
    <function-type size-in-bits='64' id='type-id-73'>
      <parameter type-id='type-id-113'/>
      <return type-id='type-id-1'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-75'>
      <parameter type-id='type-id-113'/>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-1'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-77'>
      <parameter type-id='type-id-135'/>
      <return type-id='type-id-1'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-81'>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-83'>
      <parameter type-id='type-id-117'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-85'>
      <parameter type-id='type-id-127'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-87'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-91'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-64'/>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-89'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-93'>
      <parameter type-id='type-id-137'/>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-95'>
      <parameter type-id='type-id-137'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-38'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-98'>
      <parameter type-id='type-id-127'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-141'/>
      <return type-id='type-id-39'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-102'>
      <parameter type-id='type-id-127'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-101'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-106'>
      <parameter type-id='type-id-127'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-105'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-114'>
      <parameter type-id='type-id-137'/>
      <return type-id='type-id-113'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-128'>
      <parameter type-id='type-id-137'/>
      <return type-id='type-id-127'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-174'>
      <parameter type-id='type-id-127'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-18'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-176'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-16'/>
      <parameter type-id='type-id-140'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-178'>
      <parameter type-id='type-id-143'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-119'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-180'>
      <parameter type-id='type-id-143'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-182'>
      <parameter type-id='type-id-143'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-121'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-184'>
      <parameter type-id='type-id-143'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-131'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-186'>
      <parameter type-id='type-id-144'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-113'/>
      <parameter type-id='type-id-125'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-188'>
      <parameter type-id='type-id-156'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-113'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-190'>
      <parameter type-id='type-id-160'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-53'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-192'>
      <parameter type-id='type-id-160'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-194'>
      <parameter type-id='type-id-160'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-6'/>
      <parameter type-id='type-id-1'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-196'>
      <parameter type-id='type-id-160'/>
      <parameter type-id='type-id-145'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-198'>
      <parameter type-id='type-id-160'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-53'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-200'>
      <parameter type-id='type-id-160'/>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-133'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-204'>
      <parameter type-id='type-id-161'/>
      <parameter type-id='type-id-10'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-202'>
      <parameter type-id='type-id-161'/>
      <parameter type-id='type-id-153'/>
      <return type-id='type-id-22'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-146'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-16'/>
      <return type-id='type-id-145'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-149'>
      <return type-id='type-id-148'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-151'>
      <parameter type-id='type-id-161'/>
      <return type-id='type-id-148'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-158'>
      <parameter type-id='type-id-161'/>
      <return type-id='type-id-157'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-162'>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-161'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-164'>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-33'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-166'>
      <parameter type-id='type-id-135'/>
      <return type-id='type-id-33'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-170'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-64'/>
      <return type-id='type-id-64'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-168'>
      <parameter type-id='type-id-145'/>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-33'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-172'>
      <parameter type-id='type-id-145'/>
      <parameter type-id='type-id-64'/>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-64'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-206'>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-208'>
      <parameter type-id='type-id-144'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-210'>
      <parameter type-id='type-id-145'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-101'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-212'>
      <parameter type-id='type-id-145'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-214'>
      <parameter type-id='type-id-145'/>
      <parameter type-id='type-id-33'/>
      <parameter type-id='type-id-111'/>
      <parameter type-id='type-id-123'/>
      <parameter type-id='type-id-109'/>
      <parameter type-id='type-id-109'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-216'>
      <parameter type-id='type-id-148'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-218'>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-28'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-220'>
      <parameter type-id='type-id-148'/>
      <parameter type-id='type-id-154'/>
      <parameter type-id='type-id-233'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-222'>
      <parameter type-id='type-id-155'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-224'>
      <parameter type-id='type-id-157'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-226'>
      <parameter type-id='type-id-161'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-228'>
      <parameter type-id='type-id-161'/>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-230'>
      <parameter type-id='type-id-161'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-48'/>
      <parameter type-id='type-id-48'/>
      <return type-id='type-id-232'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-65'>
      <parameter type-id='type-id-233'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-6'/>
      <parameter type-id='type-id-38'/>
      <return type-id='type-id-232'/>
    </function-type>
  </abi-instr>
</abi-corpus>
