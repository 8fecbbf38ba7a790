// Words that search takes for one another, a group to a line, and words that it passes over.

export const SYNONYMS = `
model llm gpt ai chatgpt 模型
agent assistant bot chatbot 智能体
tool function func 工具 函数
argument arg parameter param 参数
database db sql postgres postgresql mysql 数据库
picture image photo screenshot img jpg jpeg png 图片
folder directory dir
user traveller 用户
person human people
result output 结果
error exception failure fail crash 错误 报错 失败 异常
wrong incorrect bad
right correct proper
choose pick select choice chosen chose selection decide 选择
change modify edit alter 修改
limit cap maximum max restrict constrain bound 限制
big large huge long
many multiple several lots 多个
create make build write define 创建 定义
run execute execution
describe description
conversation chat dialog dialogue 对话
remember memory memorize memorise 记忆
hide hidden secret conceal
approve approval confirm confirmation 确认 审批
permission authorization authorisation privilege
auth authentication authenticate credential
validate validation verify
classify classification classifier categorize categorise category
safe secure security safety unsafe dangerous 安全
delete remove erase
prevent block forbid disallow
web internet online website webpage
async asynchronous asynchronously 异步
sync synchronous
parallel concurrent concurrently simultaneous simultaneously
old legacy outdated deprecated obsolete
begin beginner newbie
grade score mark
exercise task
measure evaluate evaluation 评估
call 调用
retry 重试
return 返回
test 测试
state 状态
search 搜索
`;

export const FILLER = `
actually anymore anyone anything can cant didnt doesn doesnt don dont im inside instead isn isnt just know need ok
please possible really s someone something sure t thing using ve via want way within without won wont
back come comes even example examples give gives going got kind lot over stuff things tutorial up whole
怎么 怎样 如何 什么 为什么 可以 使用 一个 的 了 吗 呢 是 在 让 我 办
`;
