(namespace_declaration name: (_) @name) @module
(file_scoped_namespace_declaration name: (_) @name) @module
((class_declaration name: (_) @name) @class (#not-eq? @name "_"))
(record_declaration "struct" name: (_) @name) @struct
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(destructor_declaration name: (_) @name) @method
(operator_declaration "operator" @name) @method
(conversion_operator_declaration "operator" @name) @method
(indexer_declaration "this" @name) @method
(local_function_statement name: (_) @name) @function
(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @variable
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(event_declaration name: (_) @name) @field
(property_declaration name: (_) @name) @field
(record_declaration (parameter_list (parameter name: (_) @name) @field))
(enum_member_declaration name: (_) @name) @field

[(comment) (string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)] @prose
[(string_content) (interpolation_format_clause) (preproc_arg)] @prose
(using_directive) @import
(invocation_expression function: (_) @call)
(object_creation_expression type: (_) @call)
(base_list [(identifier) (generic_name) (qualified_name) (alias_qualified_name)] @extends)
(primary_constructor_base_type type: (_) @extends)
