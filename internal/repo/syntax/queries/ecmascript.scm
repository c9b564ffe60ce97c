(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(method_definition name: (_) @name) @method
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(variable_declarator name: (identifier) @name value: (class) @value) @class
(pair key: [(property_identifier) (string)] @name value: [(arrow_function) (function_expression)] @value) @method
(assignment_expression
  left: (member_expression object: (_) @qualifier property: (_) @name)
  right: [(arrow_function) (function_expression)] @value) @function
(export_statement "default" @name value: [(arrow_function) (function_expression)] @value) @function
(export_statement "default" @name value: (class) @value) @class
(variable_declarator name: (identifier) @name value: (_) @wrapped) @function
(export_statement "default" @name value: (_) @wrapped) @function

(program (lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant))
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant))
(program (lexical_declaration "let" (variable_declarator name: (identifier) @name) @variable))
(export_statement (lexical_declaration "let" (variable_declarator name: (identifier) @name) @variable))
(program (variable_declaration (variable_declarator name: (identifier) @name) @variable))
(export_statement (variable_declaration (variable_declarator name: (identifier) @name) @variable))
(export_statement (lexical_declaration (variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name)) @constant))

[(comment) (string_fragment) (regex_pattern)] @prose
(import_statement) @import
(export_statement source: (_)) @import
((variable_declarator value: (call_expression function: (identifier) @_callee)) @import (#eq? @_callee "require"))
(call_expression function: (_) @call)
(new_expression constructor: (_) @call)
